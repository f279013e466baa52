# No work is lost, and no fault of the machine is held against the code.
if(NOT WORKBOOK_SIMULATOR)
    return()
endif()

# AddressSanitizer cannot start under `ulimit -v`, so the tests of low limits get a build without it.
workbook_script_tests(limits limits)
get_directory_property(limited TESTS)
set_tests_properties(${limited} PROPERTIES FIXTURES_REQUIRED plain_build)
add_test(NAME plain_build COMMAND "${CMAKE_CTEST_COMMAND}"
         --build-and-test "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/plain"
         --build-generator "${CMAKE_GENERATOR}" --build-noclean
         --build-options "-DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}")
set_tests_properties(plain_build PROPERTIES FIXTURES_SETUP plain_build)

foreach(suite outputs headers patience)
    workbook_script_tests(${suite} ${suite})
endforeach()
