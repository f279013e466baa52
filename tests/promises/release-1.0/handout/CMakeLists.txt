cmake_minimum_required(VERSION 3.22)
include(common/cmake/FindToolkit.cmake)
project(cuda_workbook VERSION 1.0.0 LANGUAGES C CUDA)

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
include(common/cmake/Grading.cmake)
enable_testing()

add_subdirectory(harness)

file(GLOB chapter_lists CONFIGURE_DEPENDS chapters/*/CMakeLists.txt)
foreach(chapter_list IN LISTS chapter_lists)
    get_filename_component(chapter_folder "${chapter_list}" DIRECTORY)
    # Outside `all`, so that one broken stub stops nothing.
    add_subdirectory("${chapter_folder}" EXCLUDE_FROM_ALL)
    workbook_grade_chapter("${chapter_folder}")
endforeach()

if(WORKBOOK_TESTS)
    add_subdirectory(tests)
else()
    workbook_summarise_ctest()
endif()

include(common/cmake/Editor.cmake)
include(common/cmake/Package.cmake)
