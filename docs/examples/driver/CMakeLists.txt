cmake_minimum_required(VERSION 3.18)
project(app LANGUAGES CXX)

find_package(CudaProbe REQUIRED COMPONENTS nvcc cuda_driver)
enable_language(CUDA)
add_executable(app app.cu)
target_link_libraries(app PRIVATE CUDA::cuda_driver)

enable_testing()
cuda_probe_add_check(app GPUS 80 90 DRIVER 13.0)
