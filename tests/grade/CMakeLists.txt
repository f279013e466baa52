foreach(name compare evidence source results)
    workbook_unit_test(grade_${name} SOURCES test_${name}.c LIBRARIES workbook_grade)
endforeach()

set(cache "WORKBOOK_CACHE=${PROJECT_BINARY_DIR}/test-cache")

add_executable(check_submissions check_submissions.c)
workbook_harness_target(check_submissions)
target_link_libraries(check_submissions PRIVATE workbook_grade)
target_compile_definitions(check_submissions PRIVATE WORKBOOK_PROGRAM="${WORKBOOK_BIN_DIR}/workbook")
add_dependencies(check_submissions workbook)

file(GLOB chapter_folders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/??_*")
foreach(folder IN LISTS chapter_folders)
    get_filename_component(name "${folder}" NAME)
    set(samples "${PROJECT_SOURCE_DIR}/tests/submissions/${name}")
    add_test(NAME submissions_${name} COMMAND check_submissions --solutions "${samples}")
    add_test(NAME gpu_submissions_${name} COMMAND check_submissions --solutions --gpu "${samples}")
    set_tests_properties(submissions_${name} gpu_submissions_${name} PROPERTIES
                         SKIP_RETURN_CODE 77 ENVIRONMENT "${cache}")
    set_tests_properties(gpu_submissions_${name} PROPERTIES RESOURCE_LOCK gpu)
endforeach()

file(GLOB unearned_folders CONFIGURE_DEPENDS unearned/*)
foreach(folder IN LISTS unearned_folders)
    get_filename_component(name "${folder}" NAME)
    add_test(NAME unearned_${name} COMMAND check_submissions "${folder}")
    set_tests_properties(unearned_${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${cache}")
endforeach()

if(WORKBOOK_SIMULATOR)
    add_test(NAME grade_command COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/command.sh"
                                        "${WORKBOOK_BIN_DIR}/workbook" "${PROJECT_SOURCE_DIR}")
    set_tests_properties(grade_command PROPERTIES ENVIRONMENT "${cache}")
    add_test(NAME grade_by_ctest COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/ctest.sh"
                                         "${PROJECT_SOURCE_DIR}" "${CMAKE_CUDA_COMPILER}")
endif()

# The gpu back end's own logic, on a chapter and a runtime that need no card.
set(built_lib "${WORKBOOK_LIB_DIR}")
set(WORKBOOK_LIB_DIR "${CMAKE_CURRENT_BINARY_DIR}") # so that it is not installed
workbook_child_library(imitation_runtime imitation_runtime.c)
add_test(NAME grade_gpu_logic COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/gpu_logic.sh"
         "${WORKBOOK_BIN_DIR}/workbook" "${built_lib}" $<TARGET_FILE:imitation_runtime>)
