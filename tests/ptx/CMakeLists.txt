if(NOT WORKBOOK_SIMULATOR)
    return()
endif()

foreach(suite IN ITEMS engine fuzz crew)
    workbook_unit_test(ptx_${suite} SOURCES test_${suite}.c machine.c LIBRARIES workbook_sim)
endforeach()
workbook_unit_test(ptx_memory SOURCES test_memory.c LIBRARIES workbook_sim)

function(replay_test name program)
    add_test(NAME ptx_${name} COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/replay.sh"
                                      "${WORKBOOK_BIN_DIR}/workbook" ${program} ${ARGN})
    set_tests_properties(ptx_${name} PROPERTIES
                         ENVIRONMENT "WORKBOOK_CACHE=${PROJECT_BINARY_DIR}/test-cache")
endfunction()

replay_test(instructions instructions)
replay_test(course course)
replay_test(course_unoptimised course --debug)
replay_test(libraries libraries)
replay_test(tensor_cores tensor_cores)
replay_test(copy_engine copy_engine)
replay_test(copy_engine_unoptimised copy_engine --debug)

# The same answers with no checks, and from narrower vector instructions.
foreach(program instructions course tensor_cores)
    replay_test(${program}_unchecked ${program} --unchecked)
    foreach(vectors portable avx2)
        replay_test(${program}_${vectors} ${program})
        set_property(TEST ptx_${program}_${vectors} APPEND PROPERTY ENVIRONMENT WORKBOOK_VECTORS=${vectors})
    endforeach()
endforeach()
replay_test(libraries_unchecked libraries --unchecked)
replay_test(copy_engine_unchecked copy_engine --unchecked)
