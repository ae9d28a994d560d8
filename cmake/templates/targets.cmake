# The imported targets. One that exists already is left as it is.

function(_cuda_probe_begin_targets)
  set(_CudaProbe_RUN_PATHS TRUE PARENT_SCOPE)
  if(CudaProbe_NO_RPATH OR CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH)
    set(_CudaProbe_RUN_PATHS FALSE PARENT_SCOPE)
  endif()
  # FindCUDAToolkit caches these two, and projects read them from other scopes.
  set(CUDAToolkit_BIN_DIR "${CUDAToolkit_BIN_DIR}" CACHE PATH "")
  set(CUDAToolkit_NVCC_EXECUTABLE "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "")
  mark_as_advanced(CUDAToolkit_BIN_DIR CUDAToolkit_NVCC_EXECUTABLE)
  if(NOT TARGET CUDA::cudart_static_deps)
    add_library(CUDA::cudart_static_deps INTERFACE IMPORTED)
    set_target_properties(CUDA::cudart_static_deps PROPERTIES INTERFACE_LINK_LIBRARIES "pthread;dl;rt")
  endif()
  if(NOT TARGET CudaProbe::compat)
    set(includes "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include" ${_CudaProbe_INCLUDE_DIRS})
    add_library(CudaProbe::compat INTERFACE IMPORTED)
    set_target_properties(CudaProbe::compat PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${includes}")
  endif()
endfunction()

# Further arguments are run paths.
function(_cuda_probe_library name kind file includes libraries)
  set(CudaProbe_${name}_FOUND TRUE PARENT_SCOPE)
  if(file)
    set(CUDA_${name}_LIBRARY "${file}" PARENT_SCOPE)
  endif()
  if(TARGET CUDA::${name})
    return()
  endif()

  # CMake must not give a stub a run path. Before 3.28, only an archive gets none.
  if(kind STREQUAL "UNKNOWN")
    set(location IMPORTED_LOCATION "${file}")
  elseif(name STREQUAL "toolkit")
    set(location INTERFACE_LINK_DIRECTORIES "${CUDAToolkit_LIBRARY_DIR}")
  elseif(kind STREQUAL "INTERFACE")
    set(location "")
  elseif(CMAKE_VERSION VERSION_LESS 3.28)
    set(kind STATIC)
    set(location IMPORTED_LOCATION "${file}")
  else()
    set(kind SHARED)
    set(location IMPORTED_IMPLIB "${file}")
  endif()

  # CMake's own run paths leave out the CUDA language's folders, and go at installation.
  set(options "")
  if(_CudaProbe_RUN_PATHS)
    foreach(folder IN LISTS ARGN)
      list(APPEND options "$<HOST_LINK:LINKER:-rpath=${folder}>")
    endforeach()
  endif()
  set(includes ${_CudaProbe_INCLUDE_DIRS} ${includes})
  add_library(CUDA::${name} ${kind} IMPORTED)
  set_target_properties(CUDA::${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${includes}"
    INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${includes}"
    INTERFACE_LINK_LIBRARIES "${libraries}"
    INTERFACE_LINK_OPTIONS "${options}")
  if(location)
    set_property(TARGET CUDA::${name} PROPERTY ${location})
  endif()
endfunction()

function(_cuda_probe_tool name file)
  set(CudaProbe_${name}_FOUND TRUE PARENT_SCOPE)
  set(CUDA_${name}_EXECUTABLE "${file}" PARENT_SCOPE)
  if(NOT TARGET CUDA::${name})
    add_executable(CUDA::${name} IMPORTED)
    set_target_properties(CUDA::${name} PROPERTIES IMPORTED_LOCATION "${file}")
  endif()
endfunction()
