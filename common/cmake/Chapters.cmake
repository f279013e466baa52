# Decides which folders in chapters/ are chapters, and gives each a target for its driver. A student
# may copy, break or delete anything there, so nothing here runs a chapter's own CMake.

# The name of the chapter's project. A copy of the folder has the same, whatever it is called.
function(workbook_chapter_project folder output)
    set(text "")
    if(EXISTS "${folder}/CMakeLists.txt")
        file(READ "${folder}/CMakeLists.txt" text)
    endif()
    file(GLOB contracts RELATIVE "${folder}/grading/stub" "${folder}/grading/stub/*.h")
    get_filename_component(name "${folder}" NAME)
    if("\n${text}" MATCHES "\n[ \t]*(project|PROJECT)[ \t]*\\([ \t\r\n\"]*([-+.A-Za-z0-9_]+)")
        set(${output} "${CMAKE_MATCH_2}" PARENT_SCOPE)
    elseif(contracts MATCHES "^([-+.A-Za-z0-9_]+)\\.h$")
        set(${output} "${CMAKE_MATCH_1}" PARENT_SCOPE)
    else()
        string(SUBSTRING "${name}" 3 -1 rest)
        set(${output} "${rest}" PARENT_SCOPE)
    endif()
endfunction()

# The folders that are named NN_name and have grading data.
function(workbook_list_candidates output)
    set(root "${PROJECT_SOURCE_DIR}/chapters")
    # Other names may hold quotes or brackets, which would break a list or CONFIGURE_DEPENDS.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}")
    file(GLOB entries RELATIVE "${root}" "${root}/*")
    string(REGEX REPLACE "[][\\]" "?" entries "${entries}")
    list(FILTER entries INCLUDE REGEX "^[A-Za-z0-9][A-Za-z0-9]_[-+.A-Za-z0-9_]+$")
    set(names "")
    foreach(name IN LISTS entries)
        set(folder "${root}/${name}")
        file(GLOB parts CONFIGURE_DEPENDS "${folder}/CMakeLists.txt" "${folder}/grading/chapter.ini"
             "${folder}/grading/cases.c" "${folder}/grading/call.c")
        if(EXISTS "${folder}/CMakeLists.txt")
            set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/CMakeLists.txt")
        endif()
        if(EXISTS "${folder}/grading/chapter.ini" OR EXISTS "${folder}/grading/cases.c")
            list(APPEND names "${name}")
        endif()
    endforeach()
    set(${output} "${names}" PARENT_SCOPE)
endfunction()

# Of the folders with one project's name, the original sorts first by this: it is named after the
# project, has solutions, was a chapter at the last build, and else has the lowest number.
function(workbook_rank_candidate name project output)
    string(SUBSTRING "${name}" 3 -1 rest)
    string(COMPARE NOTEQUAL "${rest}" "${project}" rank)
    foreach(sign "${PROJECT_SOURCE_DIR}/solutions" "${WORKBOOK_LIB_DIR}/chapters")
        if(IS_DIRECTORY "${sign}/${name}")
            string(APPEND rank 0)
        else()
            string(APPEND rank 1)
        endif()
    endforeach()
    set(${output} "${rank}/${name}" PARENT_SCOPE)
endfunction()

# Sets WORKBOOK_CHAPTERS to the chapters' names, in order. The program takes for chapters those that
# have a folder in lib/workbook/chapters, so this removes any other from there.
function(workbook_find_chapters)
    workbook_list_candidates(names)
    set(ranked "")
    foreach(name IN LISTS names)
        workbook_chapter_project("${PROJECT_SOURCE_DIR}/chapters/${name}" project_of_${name})
        workbook_rank_candidate(${name} ${project_of_${name}} rank)
        list(APPEND ranked "${rank}")
    endforeach()
    list(SORT ranked)
    list(TRANSFORM ranked REPLACE "^.*/" "")
    set(chapters "")
    set(projects "")
    foreach(name IN LISTS ranked)
        if(NOT project_of_${name} IN_LIST projects)
            list(APPEND projects ${project_of_${name}})
            list(APPEND chapters ${name})
        endif()
    endforeach()
    list(SORT chapters)
    file(GLOB built RELATIVE "${WORKBOOK_LIB_DIR}/chapters" "${WORKBOOK_LIB_DIR}/chapters/*")
    foreach(name IN LISTS built)
        if(NOT name IN_LIST chapters)
            file(REMOVE_RECURSE "${WORKBOOK_LIB_DIR}/chapters/${name}")
        endif()
    endforeach()
    set(WORKBOOK_CHAPTERS "${chapters}" PARENT_SCOPE)
endfunction()

# The targets PROJECT and PROJECT_kernels, outside `all`. They build the chapter as the project of
# its own that it is, in chapters/NAME of the build folder, and with this build's toolchain.
function(workbook_add_driver_targets name)
    set(folder "${PROJECT_SOURCE_DIR}/chapters/${name}")
    set(build "${PROJECT_BINARY_DIR}/chapters/${name}")
    set(settings "")
    foreach(setting CMAKE_MAKE_PROGRAM CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_C_FLAGS
            CMAKE_CUDA_COMPILER CMAKE_CUDA_HOST_COMPILER CMAKE_CUDA_ARCHITECTURES CMAKE_CUDA_FLAGS
            WORKBOOK_WERROR)
        list(APPEND settings "-D${setting}=${${setting}}")
    endforeach()
    workbook_chapter_project("${folder}" project)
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
