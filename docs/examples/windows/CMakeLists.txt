cmake_minimum_required(VERSION 3.21)
project(dice LANGUAGES C)

find_package(CudaProbe REQUIRED COMPONENTS curand)
add_executable(dice dice.c)
target_link_libraries(dice PRIVATE CUDA::curand)
add_custom_command(TARGET dice POST_BUILD COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:dice> $<TARGET_FILE_DIR:dice>)
