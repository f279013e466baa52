# Build rules for the harness and its tests. A chapter built on its own needs none of this.

find_package(PkgConfig)
pkg_check_modules(GLIB IMPORTED_TARGET glib-2.0 gio-2.0)
pkg_check_modules(JANSSON IMPORTED_TARGET jansson)
# Debian's cmocka.pc names /usr outright. Where it is unpacked elsewhere, it is beside Jansson.
pkg_check_modules(CMOCKA IMPORTED_TARGET jansson cmocka)
pkg_check_modules(ARCHIVE IMPORTED_TARGET libarchive)
pkg_check_modules(DW IMPORTED_TARGET libdw)
if(NOT (GLIB_FOUND AND JANSSON_FOUND AND CMOCKA_FOUND AND ARCHIVE_FOUND AND DW_FOUND))
    workbook_fail_with_diagnosis()
endif()

# The build tree has the layout of an installation, so the program finds its parts one way.
set(WORKBOOK_BIN_DIR "${PROJECT_BINARY_DIR}/bin")
set(WORKBOOK_LIB_DIR "${PROJECT_BINARY_DIR}/lib/workbook")

function(workbook_strict_c target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
                                               POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    # -UNDEBUG: a broken invariant must stop the grader, not let it give a wrong verdict.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
        -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla -UNDEBUG
        $<$<BOOL:${WORKBOOK_WERROR}>:-Werror>)
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/harness")
endfunction()

# Code that runs in the grader's own process.
function(workbook_harness_target target)
    workbook_strict_c(${target})
    target_link_libraries(${target} PUBLIC PkgConfig::GLIB PkgConfig::JANSSON m)
    target_compile_definitions(${target} PRIVATE WORKBOOK_SIMULATOR=$<BOOL:${WORKBOOK_SIMULATOR}>)
    if(WORKBOOK_SANITIZE)
        set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
        target_compile_options(${target} PRIVATE ${sanitizers} -fno-omit-frame-pointer)
        target_link_options(${target} PUBLIC ${sanitizers})
    endif()
endfunction()

# A static library that the grader links with a student's code. It uses the C library alone.
function(workbook_child_library target)
    add_library(${target} STATIC ${ARGN})
    workbook_strict_c(${target})
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${WORKBOOK_LIB_DIR}")
endfunction()
