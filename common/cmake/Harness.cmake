# Build rules for the harness and its tests. A chapter built on its own needs none of this.

# Sets least_NAME for each library in the set-up scripts' table.
set(library_table "${PROJECT_SOURCE_DIR}/common/setup/libraries.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${library_table}")
file(STRINGS "${library_table}" library_rows REGEX "^[^#]")
foreach(row IN LISTS library_rows)
    string(REGEX MATCH "^([^ ]+) +([^ ]+)" row "${row}")
    set(least_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
endforeach()

find_package(PkgConfig)
pkg_check_modules(GLIB IMPORTED_TARGET glib-2.0 gio-2.0>=${least_gio-2.0})
pkg_check_modules(JANSSON IMPORTED_TARGET jansson>=${least_jansson})
# Debian's cmocka.pc names /usr outright. Where it is unpacked elsewhere, it is beside Jansson.
pkg_check_modules(CMOCKA IMPORTED_TARGET jansson cmocka>=${least_cmocka})
pkg_check_modules(ARCHIVE IMPORTED_TARGET libarchive>=${least_libarchive})
pkg_check_modules(DW IMPORTED_TARGET libdw>=${least_libdw})
pkg_check_modules(IMAGES GraphicsMagick>=${least_GraphicsMagick})
if(NOT (GLIB_FOUND AND JANSSON_FOUND AND CMOCKA_FOUND AND ARCHIVE_FOUND AND DW_FOUND AND
        IMAGES_FOUND))
    workbook_fail_with_diagnosis()
endif()

# GLib then warns of any use of what is newer, and WORKBOOK_WERROR refuses it.
string(REPLACE "." "_" glib_level "GLIB_VERSION_${least_gio-2.0}")
target_compile_definitions(PkgConfig::GLIB INTERFACE GLIB_VERSION_MIN_REQUIRED=${glib_level}
                                                     GLIB_VERSION_MAX_ALLOWED=${glib_level})

execute_process(COMMAND bash -c "source common/setup/requirements.sh && outdated_bubblewrap"
                WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                OUTPUT_VARIABLE old_bubblewrap OUTPUT_STRIP_TRAILING_WHITESPACE)
if(old_bubblewrap)
    message(STATUS "Sandbox: ${old_bubblewrap} Only `workbook class` uses it.")
endif()

# The build tree has the layout of an installation, so the program finds its parts one way.
set(WORKBOOK_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(WORKBOOK_LIB_DIR "${PROJECT_BINARY_DIR}/lib/workbook")

set(WORKBOOK_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)

function(workbook_strict_c target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                                               POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    # -UNDEBUG: a broken invariant must stop the grader, not let it give a wrong verdict.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
        -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla -UNDEBUG
        $<$<BOOL:${WORKBOOK_WERROR}>:-Werror>)
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/harness"
                                                 "${PROJECT_SOURCE_DIR}/common/grading")
endfunction()

# Code that runs in the grader's own process.
function(workbook_harness_target target)
    workbook_strict_c(${target})
    target_link_libraries(${target} PUBLIC PkgConfig::GLIB PkgConfig::JANSSON m)
    target_compile_definitions(${target} PRIVATE WORKBOOK_SIMULATOR=$<BOOL:${WORKBOOK_SIMULATOR}>)
    if(WORKBOOK_SANITIZE)
        target_compile_options(${target} PRIVATE ${WORKBOOK_SANITIZERS} -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC ${WORKBOOK_SANITIZERS})
    endif()
endfunction()

# A static library that the grader links with a student's code. It uses the C library alone.
function(workbook_child_library target)
    add_library(${target} STATIC ${ARGN})
    workbook_strict_c(${target})
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${WORKBOOK_LIB_DIR}")
    # Every line that a program's debug information names is then the user's or a library's.
    target_compile_options(${target} PRIVATE -g0)
    # It is linked with students' code, so the grader checks it before it blames theirs.
    add_custom_command(TARGET ${target} POST_BUILD
        COMMAND "${CMAKE_COMMAND}" -E sha256sum "$<TARGET_FILE:${target}>"
                > "$<TARGET_FILE:${target}>.sha256" VERBATIM)
endfunction()

# Lets the build go on past a source of `target` that does not compile, and notes it in `folder`.
function(workbook_record_faults target folder)
    file(GLOB faults "${folder}/*.fault") # their sources may be gone
    if(faults)
        file(REMOVE ${faults})
    endif()
    if(NOT WORKBOOK_WERROR)
        set_property(TARGET ${target} PROPERTY C_COMPILER_LAUNCHER bash
                     "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile-or-record.sh" "${folder}"
                     ${CMAKE_C_COMPILER_LAUNCHER})
    endif()
endfunction()
