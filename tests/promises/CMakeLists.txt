# What release 1.0 offered and wrote.

if(WORKBOOK_SIMULATOR)
    workbook_script_tests(promises interface stored upgrade)
endif()
