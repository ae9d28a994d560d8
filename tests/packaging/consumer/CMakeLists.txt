cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES NONE)

# Before any language, when CMake searches the fewest folders.
find_package(CudaProbe REQUIRED)
enable_language(C)
add_executable(app main.c)
target_link_libraries(app PRIVATE CUDA::cudart ${CMAKE_DL_LIBS})
