cmake_minimum_required(VERSION 3.18)
project(hello LANGUAGES CXX)

find_package(CudaProbe 11.8 REQUIRED COMPONENTS nvcc)
cuda_probe_select_architectures(CMAKE_CUDA_ARCHITECTURES native FALLBACK 80)
enable_language(CUDA)

add_executable(hello hello.cu)
