# Dependencies point one way: cli -> update -> class -> grade -> report, grade -> sim, and
# all -> base.

file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
add_library(workbook_base STATIC ${base_sources})
workbook_harness_target(workbook_base)

if(WORKBOOK_SIMULATOR)
    add_subdirectory(sim)
endif()

file(GLOB report_sources CONFIGURE_DEPENDS report/*.c)
add_library(workbook_report STATIC ${report_sources})
workbook_harness_target(workbook_report)

file(GLOB grade_sources CONFIGURE_DEPENDS grade/*.c)
if(WORKBOOK_SIMULATOR)
    file(GLOB simulated_sources CONFIGURE_DEPENDS grade/simulated/*.c)
    list(APPEND grade_sources ${simulated_sources})
endif()
add_library(workbook_grade STATIC ${grade_sources})
workbook_harness_target(workbook_grade)
target_link_libraries(workbook_grade PUBLIC workbook_base workbook_report PkgConfig::CMOCKA
                                            ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:workbook_sim>)
# A chapter's cases are loaded at run time, and call back into the grader.
target_link_options(workbook_grade INTERFACE -Wl,--export-dynamic)

workbook_child_library(workbook_child grade/child/child.c)
target_include_directories(workbook_child SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIRS})

add_executable(gpu_probe grade/child/gpu_probe.c)
workbook_strict_c(gpu_probe)
target_link_libraries(gpu_probe PRIVATE CUDA::cudart_static stdc++)
set_target_properties(gpu_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WORKBOOK_LIB_DIR}")

file(GLOB class_sources CONFIGURE_DEPENDS class/*.c)
if(class_sources)
    add_library(workbook_class STATIC ${class_sources})
    workbook_harness_target(workbook_class)
    target_link_libraries(workbook_class PUBLIC workbook_grade PkgConfig::ARCHIVE)
endif()

file(GLOB update_sources CONFIGURE_DEPENDS update/*.c)
add_library(workbook_update STATIC ${update_sources})
workbook_harness_target(workbook_update)
target_link_libraries(workbook_update PUBLIC workbook_class)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(workbook ${cli_sources})
workbook_harness_target(workbook)
target_link_libraries(workbook PRIVATE workbook_update)
set_target_properties(workbook PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${WORKBOOK_BIN_DIR}")
workbook_record_faults(workbook_common "${WORKBOOK_LIB_DIR}") # only `run` needs it
add_dependencies(workbook workbook_child gpu_probe workbook_common harness_hash)
if(TARGET workbook_standin)
    add_dependencies(workbook workbook_standin)
endif()

# Cached results and a class's results hold only for the grader that made them.
file(GLOB_RECURSE deciding_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     base/*.[ch] grade/*.[ch] sim/*.[ch] report/*.[ch] "${PROJECT_SOURCE_DIR}/common/*.[ch]")
list(TRANSFORM deciding_sources PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE deciding_paths)
add_custom_command(OUTPUT "${WORKBOOK_LIB_DIR}/harness.sha256"
    COMMAND "${CMAKE_COMMAND}" -E sha256sum ${deciding_sources} > "${WORKBOOK_LIB_DIR}/harness.sha256"
    DEPENDS ${deciding_paths} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMENT "Hashing the grader's sources" VERBATIM)
add_custom_target(harness_hash DEPENDS "${WORKBOOK_LIB_DIR}/harness.sha256")

set(WORKBOOK_SHARE "${PROJECT_SOURCE_DIR}")
string(REGEX MATCH "[0-9]+[af]?" WORKBOOK_ARCHITECTURE "${CMAKE_CUDA_ARCHITECTURES}")
if(NOT WORKBOOK_ARCHITECTURE)
    set(WORKBOOK_ARCHITECTURE 75) # for "native" and "all": its PTX runs on every later card
endif()
set(WORKBOOK_DRIVER_LINKING ${MAGICK_LINK_LIBRARIES})
foreach(folder IN LISTS MAGICK_LIBRARY_DIRS)
    list(APPEND WORKBOOK_DRIVER_LINKING "-Wl,-rpath,${folder}")
endforeach()
configure_file(workbook.ini.in "${WORKBOOK_LIB_DIR}/workbook.ini" @ONLY)
