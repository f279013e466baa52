# Set-up, the doctor, the book and the package. Each `test_NAME()` function of a script is one test.

foreach(suite book container doctor editor launcher package versions)
    set(script "${CMAKE_CURRENT_SOURCE_DIR}/${suite}.sh")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
    file(STRINGS "${script}" functions REGEX "^test_[a-z0-9_]+\\(\\)")
    foreach(function IN LISTS functions)
        string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name "${function}")
        add_test(NAME ${suite}.${name} COMMAND bash "${script}" ${name} "${PROJECT_BINARY_DIR}")
        set_tests_properties(${suite}.${name} PROPERTIES SKIP_RETURN_CODE 77)
        if(suite STREQUAL "package" AND NOT name STREQUAL "clone")
            # Installing writes in the build folder.
            set_tests_properties(${suite}.${name} PROPERTIES RESOURCE_LOCK install)
        endif()
    endforeach()
endforeach()
