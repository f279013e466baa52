workbook_script_tests(layers layers)
