cmake_minimum_required(VERSION 3.22)
include(common/cmake/FindToolkit.cmake)
project(cuda_workbook VERSION 1.1.0 LANGUAGES C CUDA)

option(WORKBOOK_SIMULATOR "Build the simulator, which grades without a GPU" ON)
option(WORKBOOK_TESTS "Register the project's own tests with ctest, in place of the chapters" OFF)
option(WORKBOOK_WERROR "Treat compiler warnings in the workbook's own code as errors" OFF)
option(WORKBOOK_SANITIZE "Build the harness with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(common/cmake/Harness.cmake)
include(common/cmake/Workbook.cmake)
include(common/cmake/Chapters.cmake)
enable_testing()

add_subdirectory(harness)

workbook_list_chapter_folders()
workbook_add_drivers()

if(WORKBOOK_TESTS)
    add_subdirectory(tests)
else()
    workbook_add_exercise_tests()
endif()

include(common/cmake/Editor.cmake)
include(common/cmake/Package.cmake)
