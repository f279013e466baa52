# Grading a class. The programs need no compiler; each `test_NAME()` of a script is one test.

foreach(name course gradebook sandbox upload)
    workbook_unit_test(class_${name} SOURCES test_${name}.c fixture.c LIBRARIES workbook_class)
    add_dependencies(test_class_${name} workbook)
endforeach()

if(NOT WORKBOOK_SIMULATOR)
    return()
endif()
foreach(suite downloads regrades doubts headers running slurm handing_out)
    set(script "${CMAKE_CURRENT_SOURCE_DIR}/${suite}.sh")
    file(STRINGS "${script}" functions REGEX "^test_[a-z_]+\\(\\)")
    list(TRANSFORM functions REPLACE "^test_([a-z_]+).*" "\\1")
    foreach(name IN LISTS functions)
        add_test(NAME class.${name} COMMAND bash "${script}" ${name} "${PROJECT_BINARY_DIR}")
        set_tests_properties(class.${name} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
endforeach()
