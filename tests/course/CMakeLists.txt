workbook_script_tests(course course)
