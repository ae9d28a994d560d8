cmake_minimum_required(VERSION 3.18...4.5)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/build/subproject.cmake)
  return()
endif()

file(STRINGS VERSION version LIMIT_COUNT 1)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)
set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
project(CudaProbe VERSION ${version} LANGUAGES C)

option(BUILD_TESTING "Build the tests" OFF)
option(CUDA_PROBE_INSTALL_TOOLKIT_PC "When installing, write cuda-probe*.pc for this machine's toolkit" ON)
include(GNUInstallDirs)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes)

add_subdirectory(src)
include(cmake/build/package.cmake)
if(SKBUILD)
  include(cmake/build/install-wheel.cmake)
else()
  include(cmake/build/install.cmake)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
