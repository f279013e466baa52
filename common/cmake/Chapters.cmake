# Gives each chapter a target for its driver, and ctest a test for each exercise. A student may copy,
# break or delete anything in chapters/, so nothing here runs a chapter's own CMake.

# Sets WORKBOOK_CHAPTERS to the names of the folders that may be chapters. Only the program tells
# those from their copies.
function(workbook_list_chapter_folders)
    set(root "${PROJECT_SOURCE_DIR}/chapters")
    # Other names may hold quotes or brackets, which would break a list or CONFIGURE_DEPENDS.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}")
    file(GLOB names RELATIVE "${root}" "${root}/*")
    string(REGEX REPLACE "[][\\]" "?" names "${names}")
    list(FILTER names INCLUDE REGEX "^[A-Za-z0-9]+_[-+.A-Za-z0-9_]+$")
    set(WORKBOOK_CHAPTERS "${names}" PARENT_SCOPE)
endfunction()

# The targets PROJECT and PROJECT_kernels, outside `all`. They build the chapter as the project of
# its own that it is, in chapters/NAME of the build folder, and with this build's toolchain.
function(workbook_add_driver_targets name)
    set(folder "${PROJECT_SOURCE_DIR}/chapters/${name}")
    set(build "${PROJECT_BINARY_DIR}/chapters/${name}")
    if(NOT EXISTS "${folder}/CMakeLists.txt")
        return()
    endif()
    file(READ "${folder}/CMakeLists.txt" recipe)
    if(NOT "\n${recipe}" MATCHES "\n[ \t]*(project|PROJECT)[ \t]*\\([ \t\r\n\"]*([-+.A-Za-z0-9_]+)")
        return()
    endif()
    set(project "${CMAKE_MATCH_2}")
    set(settings "")
    foreach(setting CMAKE_MAKE_PROGRAM CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_C_FLAGS
            CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER CMAKE_CUDA_ARCHITECTURES CMAKE_CUDA_FLAGS
            WORKBOOK_WERROR)
        list(APPEND settings "-D${setting}=${${setting}}")
    endforeach()
    foreach(target ${project} ${project}_kernels)
        if(NOT TARGET ${target} AND NOT target MATCHES "^(all|clean|help|install|package|test)$")
            add_custom_target(${target}
                COMMAND "${CMAKE_COMMAND}" -S "${folder}" -B "${build}" -G "${CMAKE_GENERATOR}"
                        ${settings}
                COMMAND "${CMAKE_COMMAND}" --build "${build}" --target ${target}
                USES_TERMINAL VERBATIM)
        endif()
    endforeach()
endfunction()

# A copy has its original's project, so the workbook's own chapters take their targets first.
function(workbook_add_drivers)
    file(STRINGS "${PROJECT_SOURCE_DIR}/common/grading/exercises.txt" ours REGEX "^[0-9]+_")
    foreach(name IN LISTS ours WORKBOOK_CHAPTERS)
        workbook_add_driver_targets(${name})
    endforeach()
endfunction()

# ctest asks the program for the exercises each time that it starts, so a new one takes no build.
# It then runs `registration`, which is CMake code, with each one's name in `exercise`.
function(workbook_for_each_exercise script_name registration)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${script_name}.cmake")
    file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT [[
set(program [=[@WORKBOOK_BIN_DIR@/workbook]=])
set(home [=[@PROJECT_SOURCE_DIR@]=])
execute_process(COMMAND env "WORKBOOK_HOME=${home}" "${program}" exercise-names
                OUTPUT_VARIABLE exercises RESULT_VARIABLE status)
if(NOT status EQUAL 0)
    message(FATAL_ERROR "The exercises could not be listed. Build the workbook first.")
endif()
string(REGEX MATCHALL "[^\n]+" exercises "${exercises}")
foreach(exercise IN LISTS exercises)
@registration@
endforeach()
]])
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

# The grader compiles the student's files itself, so ctest sees an edit with no build. It skips what
# a course file leaves out.
function(workbook_add_exercise_tests)
    workbook_for_each_exercise(exercises [[
    add_test(${exercise} "${program}" grade ${exercise})
    set_tests_properties(${exercise} PROPERTIES RESOURCE_LOCK gpu WORKING_DIRECTORY "${home}"
                         SKIP_REGULAR_EXPRESSION "^workbook: there is no chapter"
                         ENVIRONMENT "WORKBOOK_HOME=${home}")]])

    # ctest hides what a failed test printed, so after its tests it runs the workbook's summary.
    string(REPLACE " " "\\ " home "${PROJECT_SOURCE_DIR}")
    string(REPLACE " " "\\ " program "${WORKBOOK_BIN_DIR}/workbook")
    file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake"
         "set(CTEST_CUSTOM_POST_TEST [=[env WORKBOOK_HOME=${home} ${program} ctest-summary]=])\n")
endfunction()
