if(NOT WORKBOOK_SIMULATOR)
    return()
endif()

workbook_unit_test(sim_knowledge SOURCES test_knowledge.c LIBRARIES workbook_sim)
foreach(suite IN ITEMS cases recorded card)
    workbook_unit_test(sim_${suite} SOURCES test_${suite}.c simulation.c LIBRARIES workbook_grade)
    add_dependencies(test_sim_${suite} workbook_standin)
endforeach()
