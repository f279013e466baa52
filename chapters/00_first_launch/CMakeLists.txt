cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/../../common/cmake/FindToolkit.cmake)
project(first_launch LANGUAGES C CUDA)
include(${CMAKE_CURRENT_LIST_DIR}/../../common/cmake/Workbook.cmake)

workbook_chapter(DRIVER main.c KERNELS first_launch.cu)
