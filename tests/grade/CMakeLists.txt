foreach(name compare evidence source results)
    workbook_unit_test(grade_${name} SOURCES test_${name}.c LIBRARIES workbook_grade)
endforeach()

set(cache "WORKBOOK_CACHE=${PROJECT_BINARY_DIR}/test-cache")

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
