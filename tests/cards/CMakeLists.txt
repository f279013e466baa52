workbook_unit_test(cards_model SOURCES test_model.c LIBRARIES workbook_model)

if(WORKBOOK_SIMULATOR)
    workbook_script_tests(cards limits own_gpu)
    workbook_script_tests(compiling compiling)
endif()
