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
include(common/cmake/Grading.cmake)
enable_testing()

add_subdirectory(harness)

workbook_find_chapters()
foreach(chapter IN LISTS WORKBOOK_CHAPTERS)
    workbook_grade_chapter("${PROJECT_SOURCE_DIR}/chapters/${chapter}")
    workbook_add_driver_targets(${chapter})
endforeach()

if(WORKBOOK_TESTS)
    add_subdirectory(tests)
else()
    workbook_summarise_ctest()
endif()

include(common/cmake/Editor.cmake)
include(common/cmake/Package.cmake)
