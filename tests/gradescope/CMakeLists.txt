# The autograder within Gradescope's limits. Each `test_NAME()` function of the script is one test.

if(NOT WORKBOOK_SIMULATOR)
    return()
endif()
set(script "${CMAKE_CURRENT_SOURCE_DIR}/limits.sh")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
file(STRINGS "${script}" functions REGEX "^test_[a-z0-9_]+\\(\\)")
list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
foreach(name IN LISTS functions)
    add_test(NAME gradescope.${name} COMMAND bash "${script}" ${name} "${PROJECT_BINARY_DIR}")
    set_tests_properties(gradescope.${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
