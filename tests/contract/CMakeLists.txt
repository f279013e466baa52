workbook_unit_test(contract_elements SOURCES test_elements.c LIBRARIES workbook_grade)
if(WORKBOOK_SIMULATOR)
    workbook_script_tests(contract contract)
endif()
