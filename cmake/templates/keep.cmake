# One build folder, one toolkit.

# The version of an nvcc as it is now: CMake remembers the one it first saw.
function(_cuda_probe_nvcc_version nvcc out)
  get_filename_component(real "${nvcc}" REALPATH)
  if(nvcc STREQUAL _CudaProbe_NVCC OR real STREQUAL _CudaProbe_NVCC_BINARY)
    set(${out} "${_CudaProbe_NVCC_VERSION}" PARENT_SCOPE)
    return()
  endif()
  execute_process(COMMAND ${nvcc} --version COMMAND head -c 4096 INPUT_FILE /dev/null TIMEOUT 5
    OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "release [0-9.]+, V([0-9.]+)" banner "${banner}")
  set(${out} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# A moved link leads to older files, which no timestamp shows. A glob is repeated at every build.
function(_cuda_probe_watch_link nvcc)
  # The link may be on the way to nvcc, or in a script that stands for it.
  get_filename_component(above "${nvcc}/../.." ABSOLUTE)
  foreach(top IN LISTS above CMAKE_CUDA_COMPILER_TOOLKIT_ROOT)
    get_filename_component(real "${top}" REALPATH)
    if(NOT real STREQUAL top)
      file(GLOB runtimes CONFIGURE_DEPENDS "${top}/lib64/libcudart.so.*")
    endif()
  endforeach()
endfunction()

function(_cuda_probe_check_build out)
  set(problem "")
  set(header "")
  if(EXISTS "${_CudaProbe_HEADER}")
    file(READ "${_CudaProbe_HEADER}" header LIMIT 32768)
  endif()
  if(NOT _CudaProbe_SEARCHED
      AND NOT header MATCHES "define[ \t]+CUDA(RT)?_VERSION[ \t(]+${_CudaProbe_HEADER_NUMBER}")
    string(CONCAT problem "${CMAKE_CURRENT_FUNCTION_LIST_DIR} describes ${_CudaProbe_DESCRIPTION}, "
      "which has been removed or replaced. Run `cuda-probe generate` again.")
  elseif(CMAKE_CUDA_COMPILER AND _CudaProbe_NVCC_VERSION)
    _cuda_probe_nvcc_version("${CMAKE_CUDA_COMPILER}" version)
    if(version AND NOT version STREQUAL _CudaProbe_NVCC_VERSION)
      string(CONCAT problem "the CUDA compiler ${CMAKE_CUDA_COMPILER} is ${version}, and does not "
        "belong to ${_CudaProbe_DESCRIPTION}.")
    endif()
  endif()

  if(DEFINED CACHE{_CudaProbe_KEPT})
    if(NOT "$CACHE{_CudaProbe_KEPT}" STREQUAL _CudaProbe_DESCRIPTION)
      _cuda_probe_stop("it would now get ${_CudaProbe_DESCRIPTION}.")
    elseif(problem)
      _cuda_probe_stop("${problem}")
    endif()
  endif()
  set(${out} "${problem}" PARENT_SCOPE)
endfunction()

function(_cuda_probe_keep name)
  if(NOT DEFINED CACHE{_CudaProbe_KEPT} AND NOT ${name}_FIND_QUIETLY)
    message(STATUS "Found ${_CudaProbe_DESCRIPTION}")
  endif()
  set(_CudaProbe_KEPT "${_CudaProbe_DESCRIPTION}" CACHE INTERNAL "")
  set(_CudaProbe_KEPT_PIECES "${_CudaProbe_PIECES}" CACHE INTERNAL "")
  set(_CudaProbe_KEPT_COMPILER "${_CudaProbe_COMPILER_HINT}" CACHE INTERNAL "")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${_CudaProbe_WATCHED})
endfunction()

# Makes a later find_package of this name, in any folder of the project, load our module.
function(_cuda_probe_redirect name)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  if(NOT CMAKE_FIND_PACKAGE_REDIRECTS_DIR)
    if(NOT here IN_LIST CMAKE_MODULE_PATH)
      set(CMAKE_MODULE_PATH "${here}" ${CMAKE_MODULE_PATH} PARENT_SCOPE)
    endif()
    return()
  endif()
  set(_CudaProbe_MODULE_DIR "${here}" CACHE INTERNAL "")
  set(stem "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}Config")
  if(NOT EXISTS "${stem}.cmake")
    file(WRITE "${stem}.cmake" "set(_CudaProbe_IN_CONFIG TRUE)\n"
      "include(\"\${_CudaProbe_MODULE_DIR}/Find${name}.cmake\")\n")
    file(WRITE "${stem}Version.cmake" "set(PACKAGE_VERSION ${_CudaProbe_VERSION})\n"
      "set(PACKAGE_VERSION_COMPATIBLE TRUE)\nset(PACKAGE_VERSION_EXACT TRUE)\n")
  endif()
endfunction()
