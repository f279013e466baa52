# Chooses nvcc, a host compiler that it accepts, and the GPU architecture. Include it before
# project(). CMAKE_CUDA_COMPILER, CMAKE_CUDA_HOST_COMPILER and CMAKE_CUDA_ARCHITECTURES override the
# three, as do CUDACXX, CUDAHOSTCXX and CUDAARCHS in the environment.
include_guard(GLOBAL)

# Runs a script of common/setup, with CMake's settings in the environment variables that it reads.
function(workbook_run_setup_script script output result)
    set(variables CUDA_COMPILER CUDA_HOST_COMPILER CUDA_ARCHITECTURES CUDA_FLAGS C_COMPILER)
    set(names CUDACXX CUDAHOSTCXX CUDAARCHS CUDAFLAGS CC)
    set(environment "")
    foreach(variable name IN ZIP_LISTS variables names)
        if(CMAKE_${variable})
            string(REPLACE ";" " " value "${CMAKE_${variable}}")
            list(APPEND environment "${name}=${value}")
        endif()
    endforeach()
    execute_process(
        COMMAND "${CMAKE_COMMAND}" -E env ${environment}
                bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../setup/${script}"
        OUTPUT_VARIABLE text RESULT_VARIABLE status OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(${output} "${text}" PARENT_SCOPE)
    set(${result} "${status}" PARENT_SCOPE)
endfunction()

function(workbook_fail_with_diagnosis)
    workbook_run_setup_script(doctor diagnosis status)
    message(NOTICE "\n${diagnosis}\n")
    message(FATAL_ERROR "Cannot build. The doctor's diagnosis is above.")
endfunction()

function(workbook_find_toolkit)
    # The search takes seconds, so it is repeated only when one of the three has changed.
    if(NOT WORKBOOK_CHECKED_TOOLCHAIN STREQUAL
       "${CMAKE_CUDA_COMPILER};${CMAKE_CUDA_HOST_COMPILER};${CMAKE_CUDA_ARCHITECTURES}")
        workbook_run_setup_script(find-toolchain found status)
        if(NOT status EQUAL 0)
            workbook_fail_with_diagnosis()
        endif()
        string(REPLACE "\n" ";" found "${found}")
        list(POP_FRONT found nvcc host architecture reason)
        set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "nvcc" FORCE)
        set(CMAKE_CUDA_HOST_COMPILER "${host}" CACHE FILEPATH "nvcc's host compiler" FORCE)
        set(CMAKE_CUDA_ARCHITECTURES "${architecture}" CACHE STRING "GPU architecture" FORCE)
        set(WORKBOOK_CHECKED_TOOLCHAIN "${nvcc};${host};${architecture}" CACHE INTERNAL "")
        set(WORKBOOK_ARCHITECTURE_REASON "${reason}" CACHE INTERNAL "")
    endif()
    # CMake would let the environment's value win over the one that was just checked.
    unset(ENV{CUDAHOSTCXX})
    message(STATUS "nvcc: ${CMAKE_CUDA_COMPILER}")
    message(STATUS "Host compiler: ${CMAKE_CUDA_HOST_COMPILER}")
    message(STATUS "GPU architecture: ${CMAKE_CUDA_ARCHITECTURES} (${WORKBOOK_ARCHITECTURE_REASON})")
endfunction()

if(NOT CMAKE_HOST_WIN32)
    workbook_find_toolkit()
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Visual Studio pairs nvcc with its own compiler. Newer cards run this architecture's PTX.
    set(CMAKE_CUDA_ARCHITECTURES 75 CACHE STRING "GPU architecture")
endif()
