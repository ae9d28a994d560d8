# The imported targets. One that exists already is left as it is.

function(_cuda_probe_begin_targets)
  # Run paths are link options: CMake's own leave out the CUDA language's folders, and go at
  # installation.
  set(_CudaProbe_RUN_PATHS 1 PARENT_SCOPE)
  if(CMAKE_VERSION VERSION_LESS 3.19)
    # There, try_compile evaluates link options for a stand-in target, and rejects $<HOST_LINK>.
    set(_CudaProbe_RUN_PATHS "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,try_compile_dummy_exe>>" PARENT_SCOPE)
  endif()
  if(CudaProbe_NO_RPATH OR CMAKE_SKIP_RPATH OR CMAKE_SKIP_INSTALL_RPATH)
    set(_CudaProbe_RUN_PATHS 0 PARENT_SCOPE)
  endif()
  # CMake must not give a stub a run path. Before 3.28, only an archive gets none.
  set(_CudaProbe_STUB SHARED PARENT_SCOPE)
  set(_CudaProbe_STUB_FILE IMPORTED_IMPLIB PARENT_SCOPE)
  if(CMAKE_VERSION VERSION_LESS 3.28)
    set(_CudaProbe_STUB STATIC PARENT_SCOPE)
    set(_CudaProbe_STUB_FILE IMPORTED_LOCATION PARENT_SCOPE)
  endif()
  # FindCUDAToolkit caches these two, and projects read them from other scopes.
  set(CUDAToolkit_BIN_DIR "${CUDAToolkit_BIN_DIR}" CACHE PATH "")
  set(CUDAToolkit_NVCC_EXECUTABLE "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "")
  mark_as_advanced(CUDAToolkit_BIN_DIR CUDAToolkit_NVCC_EXECUTABLE)
  if(NOT TARGET CUDA::cudart_static_deps)
    add_library(CUDA::cudart_static_deps INTERFACE IMPORTED)
    set_target_properties(CUDA::cudart_static_deps PROPERTIES INTERFACE_LINK_LIBRARIES "${_CudaProbe_STATIC_NEEDS}")
  endif()
  if(NOT TARGET CudaProbe::compat)
    set(includes "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include" ${_CudaProbe_INCLUDE_DIRS})
    add_library(CudaProbe::compat INTERFACE IMPORTED)
    set_target_properties(CudaProbe::compat PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${includes}")
  endif()
endfunction()

function(_cuda_probe_library name kind property value includes libraries)
  if(NOT TARGET CUDA::${name})
    add_library(CUDA::${name} ${kind} IMPORTED)
    set_target_properties(CUDA::${name} PROPERTIES ${property} "${value}"
      INTERFACE_INCLUDE_DIRECTORIES "${includes}"
      INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${includes}"
      INTERFACE_LINK_LIBRARIES "${libraries}")
  endif()
endfunction()

# GNU ld fails on an executable whose library needs the driver, unless it finds a file of that name.
# Nothing of a library's private dependencies reaches the executable, so the folders carry the option.
function(_cuda_probe_absent_driver soname stub)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/cuda-probe-needed")
  get_property(in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
  if(in_try_compile OR folder MATCHES "[,:;$>]")
    return()
  endif()
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${stub}" "${folder}/${soname}" COPY_ON_ERROR SYMBOLIC)
  set(option "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:$<HOST_LINK:LINKER:-rpath-link=${folder}>>")
  set(directory "${CMAKE_CURRENT_SOURCE_DIR}")
  while(directory)
    get_property(options DIRECTORY "${directory}" PROPERTY LINK_OPTIONS)
    if(NOT option IN_LIST options)
      set_property(DIRECTORY "${directory}" APPEND PROPERTY LINK_OPTIONS "${option}")
    endif()
    get_property(directory DIRECTORY "${directory}" PROPERTY PARENT_DIRECTORY)
  endwhile()
endfunction()

function(_cuda_probe_headers name link_folder includes libraries)
  set(CudaProbe_${name}_FOUND TRUE PARENT_SCOPE)
  _cuda_probe_library(${name} INTERFACE INTERFACE_LINK_DIRECTORIES "${link_folder}" "${includes}" "${libraries}")
endfunction()

function(_cuda_probe_tool name file)
  set(CudaProbe_${name}_FOUND TRUE PARENT_SCOPE)
  set(CUDA_${name}_EXECUTABLE "${file}" PARENT_SCOPE)
  if(NOT TARGET CUDA::${name})
    add_executable(CUDA::${name} IMPORTED)
    set_target_properties(CUDA::${name} PROPERTIES IMPORTED_LOCATION "${file}")
  endif()
endfunction()
