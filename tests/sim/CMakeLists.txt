if(NOT WORKBOOK_SIMULATOR)
    return()
endif()

workbook_unit_test(sim_knowledge SOURCES test_knowledge.c LIBRARIES workbook_sim)
workbook_unit_test(sim_twins SOURCES test_twins.c LIBRARIES workbook_sim)
workbook_unit_test(sim_order SOURCES test_order.c order_model.c LIBRARIES workbook_grade)
workbook_unit_test(sim_races SOURCES test_races.c race_model.c LIBRARIES workbook_grade)
foreach(suite IN ITEMS cases recorded counts card growth limits)
    workbook_unit_test(sim_${suite} SOURCES test_${suite}.c simulation.c LIBRARIES workbook_grade)
    add_dependencies(test_sim_${suite} workbook_standin)
endforeach()

workbook_script_tests(sim_programs programs)

workbook_script_tests(sim_command command)
get_directory_property(commands TESTS)
list(FILTER commands INCLUDE REGEX "^sim_command")
set_tests_properties(${commands} PROPERTIES FIXTURES_REQUIRED plain_build)
