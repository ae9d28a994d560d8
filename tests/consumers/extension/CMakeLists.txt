cmake_minimum_required(VERSION 3.25)
project(extension LANGUAGES CXX)

if(WITH_PACKAGE)
  find_package(CudaProbe REQUIRED)
endif()
find_package(Torch REQUIRED)
add_library(twice SHARED twice.cu)
target_link_libraries(twice PRIVATE torch)
