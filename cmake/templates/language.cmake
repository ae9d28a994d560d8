# Gives a later enable_language(CUDA) this toolkit's nvcc, and a host compiler that it accepts.

function(_cuda_probe_prepare_language)
  if(_CudaProbe_WINDOWS AND CMAKE_GENERATOR MATCHES "^Visual Studio")
    _cuda_probe_watch_toolset()
    return()
  endif()
  _cuda_probe_default(CMAKE_CUDA_COMPILER CMAKE_CUDA_FLAGS CUDACXX CUDAHOSTCXX CUDAFLAGS
    NVCC_CCBIN NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS)
  set(compiler "${CMAKE_CUDA_COMPILER}")
  if(NOT compiler AND NOT "$ENV{CUDACXX}" STREQUAL "")
    # CUDACXX stands, unless it is the nvcc of a toolkit that was outranked.
    get_filename_component(compiler "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS arguments)
    _cuda_probe_load(compiler)
    _cuda_probe_nvcc_version("${compiler}" version)
    if(version AND NOT version STREQUAL _CudaProbe_NVCC_VERSION)
      set(compiler "")
    endif()
  endif()
  if(NOT compiler AND _CudaProbe_NVCC)
    set(compiler "${_CudaProbe_NVCC}")
    if(EXISTS "${_CudaProbe_SITE_NVCC}")
      set(compiler "${_CudaProbe_SITE_NVCC}")
    endif()
    unset(CMAKE_CUDA_COMPILER PARENT_SCOPE) # a failed check_language leaves NOTFOUND there
    set(CMAKE_CUDA_COMPILER "${compiler}" CACHE FILEPATH "CUDA compiler" FORCE)
  elseif(compiler AND NOT compiler STREQUAL _CudaProbe_NVCC)
    _cuda_probe_load(compiler)
    _cuda_probe_watch_link("${compiler}")
  endif()
  if(CMAKE_CUDA_COMPILER_LOADED OR NOT _CudaProbe_NVCC)
    return()
  endif()

  get_filename_component(compiler_name "${compiler}" NAME)
  if(NOT compiler_name MATCHES "nvcc")
    if(NOT DEFINED CUDAToolkit_ROOT) # where CMake looks for clang's toolkit
      get_filename_component(top "${_CudaProbe_NVCC}/../.." ABSOLUTE)
      set(CUDAToolkit_ROOT "${top}" PARENT_SCOPE)
    endif()
  elseif(_CudaProbe_HOST_COMPILER AND NOT _CudaProbe_WINDOWS AND NOT CMAKE_CUDA_HOST_COMPILER
      AND "$ENV{CUDAHOSTCXX}" STREQUAL ""
      AND (_CudaProbe_SEARCHED OR "$ENV{NVCC_CCBIN}" STREQUAL "")
      AND NOT "$ENV{NVCC_PREPEND_FLAGS} $ENV{NVCC_APPEND_FLAGS} $ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}"
        MATCHES "-ccbin|--compiler-bindir")
    set(CMAKE_CUDA_HOST_COMPILER "${_CudaProbe_HOST_COMPILER}" CACHE FILEPATH "nvcc's host compiler" FORCE)
    set(_CudaProbe_KEPT_HOST_COMPILER "${_CudaProbe_HOST_COMPILER}" CACHE INTERNAL "")
  endif()
endfunction()
