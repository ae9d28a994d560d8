cmake_minimum_required(VERSION 3.21)
project(windows C)

find_package(${PACKAGE} REQUIRED)
if(WITH_LANGUAGE)
  enable_language(CUDA)
  add_executable(kernel kernel.cu)
  return()
endif()

foreach(library IN ITEMS curand nvrtc)
  add_executable(${library} ${library}.c)
  target_link_libraries(${library} PRIVATE CUDA::${library} CUDA::cudart)
  add_custom_command(TARGET ${library} POST_BUILD COMMAND_EXPAND_LISTS
    COMMAND "${CMAKE_COMMAND}" -E copy -t $<TARGET_FILE_DIR:${library}> $<TARGET_RUNTIME_DLLS:${library}>)
endforeach()
