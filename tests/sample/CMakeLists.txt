cmake_minimum_required(VERSION 3.18)
project(sample LANGUAGES C CXX)

set(SAMPLE_ARCHITECTURES "70-real;75-real;80;90a-real"
    CACHE STRING "Those that the toolkit lacks are dropped")
option(SAMPLE_BENCHMARK "Build the benchmark, which needs cuBLAS" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(CudaProbe 11.8 REQUIRED COMPONENTS nvcc cudart_static cudadevrt cccl curand
             OPTIONAL_COMPONENTS cublas nvrtc cuda_driver)
enable_language(CUDA)

cuda_probe_select_architectures(architectures ${SAMPLE_ARCHITECTURES})
# One file needs sm_90a. The rest is built for plain sm_90.
string(REPLACE 90a 90 CMAKE_CUDA_ARCHITECTURES "${architectures}")
list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)
set(CMAKE_CUDA_RUNTIME_LIBRARY None) # each program links the runtime of its choice

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>")

add_library(sample STATIC
  src/box_muller.cu src/elementwise.cu src/find.cu src/gemm.cpp src/gemm_wmma.cu src/queue.cpp
  src/random.cu src/reduce.cu src/scan.cu src/transpose.cu)
target_include_directories(sample PUBLIC include)
target_link_libraries(sample PUBLIC CUDA::toolkit PRIVATE CUDA::cccl)
# Device-linked here, so that programs in plain C can use the archive.
set_target_properties(sample PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)

# `native` and `all` name sm_90, whose GPUs all run sm_90a too.
if(architectures MATCHES "(^|;)90")
  cuda_probe_select_architectures(hopper 90a-real FALLBACK 90-real)
endif()
if(hopper MATCHES 90a)
  add_library(sample-wgmma OBJECT src/gemm_wgmma.cu)
  target_include_directories(sample-wgmma PRIVATE include)
  set_target_properties(sample-wgmma PROPERTIES CUDA_ARCHITECTURES 90a-real)
  target_sources(sample PRIVATE $<TARGET_OBJECTS:sample-wgmma>)
  target_compile_definitions(sample PUBLIC SAMPLE_WGMMA)
endif()

enable_testing()
add_subdirectory(test)

if(SAMPLE_BENCHMARK)
  find_package(CudaProbe REQUIRED COMPONENTS cublas)
  add_executable(sample-benchmark benchmark/cases.cpp benchmark/cub.cu benchmark/report.cpp)
  target_link_libraries(sample-benchmark PRIVATE sample CUDA::cudart CUDA::cublas CUDA::curand)
endif()
