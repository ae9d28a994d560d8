cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

set(PACKAGE CudaProbe CACHE STRING "CudaProbe or CUDAToolkit")
find_package(${PACKAGE} REQUIRED)
add_executable(app main.c)
target_link_libraries(app PRIVATE CUDA::cuda_driver)
