# Builds what the grader needs of each chapter, and gives ctest one test a chapter.

# The path of grading/`part`.c. The program reports one that is missing.
function(workbook_grading_source folder part output)
    set(source "${folder}/grading/${part}.c")
    if(NOT EXISTS "${source}")
        set(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nothing.c")
    endif()
    set(${output} "${source}" PARENT_SCOPE)
endfunction()

function(workbook_grade_chapter folder)
    get_filename_component(name "${folder}" NAME)
    set(destination "${WORKBOOK_LIB_DIR}/chapters/${name}")
    file(MAKE_DIRECTORY "${destination}")
    workbook_grading_source("${folder}" cases cases_source)
    workbook_grading_source("${folder}" call call_source)

    add_library(cases_${name} MODULE "${cases_source}")
    workbook_harness_target(cases_${name})
    target_link_libraries(cases_${name} PRIVATE PkgConfig::CMOCKA)
    # An oracle works through hundreds of megabytes for a GPU's cases.
    target_compile_options(cases_${name} PRIVATE -O3)
    set_target_properties(cases_${name} PROPERTIES PREFIX "" OUTPUT_NAME cases
                                                   LIBRARY_OUTPUT_DIRECTORY "${destination}")

    workbook_child_library(call_${name} "${call_source}")
    target_include_directories(call_${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIRS})
    set_target_properties(call_${name} PROPERTIES OUTPUT_NAME call
                                                  ARCHIVE_OUTPUT_DIRECTORY "${destination}")

    foreach(part cases call)
        set(target ${part}_${name})
        # The released headers come first: those in the chapter's folder are the student's to edit.
        target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/harness/grade"
                                                     "${folder}/grading/stub" "${folder}")
        target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
        add_dependencies(workbook ${target})
        workbook_record_faults(${target} "${destination}")
    endforeach()

    if(NOT WORKBOOK_TESTS)
        # The grader compiles the student's files itself, so ctest sees an edit with no build.
        add_test(NAME ${name} COMMAND workbook grade ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
        set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu
                             SKIP_REGULAR_EXPRESSION "^workbook: there is no chapter" # in the course
                             ENVIRONMENT "WORKBOOK_HOME=${PROJECT_SOURCE_DIR}")
    endif()
endfunction()

# ctest hides what a failed test printed, so after its tests it runs the workbook's summary.
function(workbook_summarise_ctest)
    string(REPLACE " " "\\ " home "${PROJECT_SOURCE_DIR}")
    string(REPLACE " " "\\ " program "${WORKBOOK_BIN_DIR}/workbook")
    file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake"
         "set(CTEST_CUSTOM_POST_TEST [=[env WORKBOOK_HOME=${home} ${program} ctest-summary]=])\n")
endfunction()
