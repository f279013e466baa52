# Set-up, the doctor, the book and the package.

foreach(suite book container doctor editor launcher package versions)
    workbook_script_tests(${suite} ${suite})
endforeach()

# Installing writes in the build folder.
get_directory_property(installing TESTS)
list(FILTER installing INCLUDE REGEX "^package\\.")
list(REMOVE_ITEM installing package.clone)
set_tests_properties(${installing} PROPERTIES RESOURCE_LOCK install)
