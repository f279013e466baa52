# No work is lost, and no fault of the machine is held against the code.
if(NOT WORKBOOK_SIMULATOR)
    return()
endif()

# AddressSanitizer cannot start under `ulimit -v`, so the tests of low limits get a build without it.
workbook_script_tests(limits limits)
get_directory_property(limited TESTS)
set_tests_properties(${limited} PROPERTIES FIXTURES_REQUIRED plain_build)

foreach(suite outputs headers patience)
    workbook_script_tests(${suite} ${suite})
endforeach()
