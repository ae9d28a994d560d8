# The compatibility header, as C and as C++, with no warning allowed. The programs need a GPU.
cmake_minimum_required(VERSION 3.18)
project(compat LANGUAGES C CXX)

find_package(CudaProbe REQUIRED COMPONENTS cudart cuda_driver)
set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Werror)

foreach(half IN ITEMS runtime driver)
  configure_file(${half}.c ${half}.cpp COPYONLY)
  add_executable(${half}_c ${half}.c)
  add_executable(${half}_cpp ${half}.cpp)
  foreach(program IN ITEMS ${half}_c ${half}_cpp)
    # As an ordinary header, or its warnings would be hidden.
    target_include_directories(${program} PRIVATE . ../../../src/include)
    target_link_libraries(${program} PRIVATE $<IF:$<STREQUAL:${half},driver>,CUDA::cuda_driver,CUDA::cudart>)
  endforeach()
endforeach()

add_executable(through_target runtime.c)
target_link_libraries(through_target PRIVATE CudaProbe::compat CUDA::cudart)
