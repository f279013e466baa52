# Large inputs. The samples in solutions/ show each kind of fault that they find.
if(NOT WORKBOOK_SIMULATOR)
    return()
endif()

workbook_script_tests(sizes sizes)
get_directory_property(scripts TESTS)
set_tests_properties(${scripts} PROPERTIES FIXTURES_REQUIRED plain_build)

workbook_unit_test(sizes_ruler SOURCES test_ruler.c LIBRARIES workbook_grade)
