# Each exercise's data, stub, solutions and samples, by `workbook check`. One grade at a time, since
# ctest shares out the cores.
string(CONFIGURE [[
    add_test(submissions_${exercise} "${program}" check ${exercise} --backend sim --jobs 1)
    add_test(gpu_submissions_${exercise} "${program}" check ${exercise} --backend gpu)
    set_tests_properties(submissions_${exercise} gpu_submissions_${exercise} PROPERTIES
        SKIP_REGULAR_EXPRESSION "^workbook: (no GPU works here|this workbook was built without)"
        ENVIRONMENT "WORKBOOK_HOME=${home};WORKBOOK_CACHE=@PROJECT_BINARY_DIR@/test-cache")
    set_tests_properties(gpu_submissions_${exercise} PROPERTIES RESOURCE_LOCK gpu)]]
    registration @ONLY)
workbook_for_each_exercise(submissions "${registration}")

if(WORKBOOK_SIMULATOR)
    workbook_script_tests(author check)
endif()
