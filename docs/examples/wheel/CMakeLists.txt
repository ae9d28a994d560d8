cmake_minimum_required(VERSION 3.18)
project(dice LANGUAGES C)

find_package(CudaProbe REQUIRED COMPONENTS curand)
add_library(dice MODULE dice.c)
target_link_libraries(dice PRIVATE CUDA::curand)
install(TARGETS dice DESTINATION dice)
