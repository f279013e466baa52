# The project's own tests. Each folder here with a CMakeLists.txt registers its own.

# workbook_unit_test(NAME SOURCES a.c... LIBRARIES lib...): one CMocka program.
function(workbook_unit_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${test_SOURCES})
    workbook_harness_target(test_${name})
    target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_link_libraries(test_${name} PRIVATE ${test_LIBRARIES} PkgConfig::CMOCKA)
    target_compile_definitions(test_${name} PRIVATE
        SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}"
        WORKBOOK_PROGRAM="${WORKBOOK_BIN_DIR}/workbook" NVCC_PROGRAM="${CMAKE_CUDA_COMPILER}")
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# workbook_script_tests(PREFIX SUITE...): each `test_NAME()` of each SUITE.sh is a test, PREFIX.NAME.
function(workbook_script_tests prefix)
    foreach(suite IN LISTS ARGN)
        set(script "${CMAKE_CURRENT_SOURCE_DIR}/${suite}.sh")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
        file(STRINGS "${script}" functions REGEX "^test_[a-z0-9_]+\\(\\)")
        list(TRANSFORM functions REPLACE "^test_([a-z0-9_]+).*" "\\1")
        foreach(name IN LISTS functions)
            add_test(NAME ${prefix}.${name}
                     COMMAND bash "${script}" ${name} "${PROJECT_BINARY_DIR}")
            set_tests_properties(${prefix}.${name} PROPERTIES SKIP_RETURN_CODE 77)
        endforeach()
    endforeach()
endfunction()

# A build without the sanitizers, for the tests that require this fixture.
add_test(NAME plain_build COMMAND "${CMAKE_CTEST_COMMAND}"
         --build-and-test "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/plain"
         --build-generator "${CMAKE_GENERATOR}" --build-noclean
         --build-options "-DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}"
                         "-DCMAKE_CUDA_ARCHITECTURES=${CMAKE_CUDA_ARCHITECTURES}"
                         "-DWORKBOOK_SIMULATOR=${WORKBOOK_SIMULATOR}")
set_tests_properties(plain_build PROPERTIES FIXTURES_SETUP plain_build)

file(GLOB suite_lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite_list IN LISTS suite_lists)
    get_filename_component(suite_folder "${suite_list}" DIRECTORY)
    add_subdirectory("${suite_folder}")
endforeach()
