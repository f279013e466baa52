foreach(part text html diagram advice build_output)
    workbook_unit_test(report_${part} SOURCES test_${part}.c samples.c LIBRARIES workbook_report)
endforeach()
target_compile_definitions(test_report_build_output PRIVATE
    HOST_COMPILER="${CMAKE_CUDA_HOST_COMPILER}")
