# The benchmarks are run by hand. This only holds the pages to the figures that one recorded.
add_test(NAME bench_tables COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/tables.sh" --check)
set_tests_properties(bench_tables PROPERTIES SKIP_RETURN_CODE 77)
