cmake_minimum_required(VERSION 3.18)
project(dice LANGUAGES C)

# If CudaProbe is installed, the second line gets its toolkit. If not, it is CMake's own search.
find_package(CudaProbe QUIET)
find_package(CUDAToolkit REQUIRED)
message(STATUS "dice uses ${CUDA_curand_LIBRARY}")

add_library(dice SHARED dice.c)
target_link_libraries(dice PRIVATE CUDA::curand)
