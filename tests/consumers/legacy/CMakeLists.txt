cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C CXX)

set(CUDA_USE_STATIC_CUDA_RUNTIME OFF CACHE BOOL "")
find_package(CUDA REQUIRED)
cuda_add_executable(app ../cuda/main.cu OPTIONS -std=c++17)
target_link_libraries(app ${CUDA_curand_LIBRARY} ${CMAKE_DL_LIBS})
