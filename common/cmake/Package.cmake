# `cmake --install`, and CPack's .deb and .tar.gz. An installation has the build tree's layout, plus
# the sources under share/, and finds its parts relative to the program, so it can be moved.

set(share share/workbook)

# As a file, not a target: it keeps its run path to libraries outside the system's folders.
install(PROGRAMS "${WORKBOOK_BIN_DIR}/workbook" DESTINATION bin)
# Packagers strip libraries, which would break their checksums.
install(DIRECTORY "${WORKBOOK_LIB_DIR}" DESTINATION lib USE_SOURCE_PERMISSIONS
        PATTERN workbook.ini EXCLUDE PATTERN *.a.sha256 EXCLUDE)
install(CODE "set(built \"${WORKBOOK_LIB_DIR}\")\nset(scratch \"${PROJECT_BINARY_DIR}/package\")")
install(CODE [[
    file(READ "${built}/workbook.ini" settings)
    string(REGEX REPLACE "\nshare *=[^\n]*" "\nshare = ../../share/workbook" settings "${settings}")
    file(WRITE "${scratch}/workbook.ini" "${settings}")
]])
install(FILES "${PROJECT_BINARY_DIR}/package/workbook.ini" DESTINATION lib/workbook)

# All the sources, because `workbook handout` makes a checkout out of them. A handout has no
# solutions.
foreach(name .clang-format .clangd .devcontainer .gitattributes .gitignore CMakeLists.txt
        CMakePresets.json LICENSE README.md common docs harness solutions)
    if(IS_DIRECTORY "${PROJECT_SOURCE_DIR}/${name}")
        install(DIRECTORY ${name} DESTINATION ${share} USE_SOURCE_PERMISSIONS)
    else()
        install(FILES ${name} DESTINATION ${share} OPTIONAL)
    endif()
endforeach()
install(PROGRAMS workbook DESTINATION ${share})
install(FILES common/completion/workbook.bash DESTINATION share/bash-completion/completions
        RENAME workbook)

# Whoever builds the package may have worked on the chapters: it gets the stubs in their place.
function(workbook_install_chapter folder)
    get_filename_component(name "${folder}" NAME)
    file(GLOB stubs RELATIVE "${folder}/grading/stub" "${folder}/grading/stub/*")
    list(FILTER stubs INCLUDE REGEX "^[-.A-Za-z0-9_]+$")
    set(exclusions "")
    foreach(entry IN LISTS stubs ITEMS build)
        string(REPLACE "." "\\." entry "${entry}")
        list(APPEND exclusions REGEX "/${name}/${entry}(~|\\.[a-z]+)?$" EXCLUDE)
    endforeach()
    install(DIRECTORY "${folder}" DESTINATION ${share}/chapters USE_SOURCE_PERMISSIONS ${exclusions})
    install(DIRECTORY "${folder}/grading/stub/" DESTINATION ${share}/chapters/${name} OPTIONAL)
endfunction()

foreach(chapter IN LISTS WORKBOOK_CHAPTERS)
    workbook_install_chapter("${PROJECT_SOURCE_DIR}/chapters/${chapter}")
endforeach()

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_NAME cuda-workbook)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Graded CUDA exercises that need no GPU")
set(CPACK_PACKAGE_DESCRIPTION "Lessons, stubs and a grader that names the line of a mistake.")
set(CPACK_PACKAGE_CONTACT "The CUDA workbook's maintainers")
set(CPACK_PACKAGE_FILE_NAME "cuda-workbook-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Students' programs are linked on their machine. nvcc's package has no one name to depend on.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, libgraphicsmagick1-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bubblewrap (>= 0.5), git, cmake, doxygen, doxygen-awesome-css")
include(CPack)
