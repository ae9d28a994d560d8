# Under add_subdirectory or FetchContent. The program has to run while the parent is configured, on
# the build machine, whatever languages and target the parent has: so it is a build of its own.

function(_cuda_probe_bootstrap)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/native")
  set(clean --unset=CFLAGS --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE --unset=MAKEFLAGS)
  set(options -DCMAKE_BUILD_TYPE=None -DCMAKE_CONFIGURATION_TYPES=None -DBUILD_TESTING=OFF)
  if(CMAKE_CROSSCOMPILING)
    list(APPEND clean "CC=$ENV{CC_FOR_BUILD}")
  elseif(CMAKE_C_COMPILER_LOADED)
    list(APPEND clean "CC=${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1}")
  endif()
  if(CMAKE_MAKE_PROGRAM)
    list(APPEND options "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
  endif()
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(cmake "${CMAKE_COMMAND}" -E env ${clean} "${CMAKE_COMMAND}")

  set(status 0)
  if(NOT EXISTS "${folder}/package/CudaProbeConfig.cmake")
    message(STATUS "Building cuda-probe")
    execute_process(
      COMMAND ${cmake} -S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${folder}" -G "${CMAKE_GENERATOR}" ${options}
      RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  endif()
  if(status EQUAL 0)
    execute_process(COMMAND ${cmake} --build "${folder}" --target cuda-probe --parallel ${cores}
      RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  endif()
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "cuda-probe did not build. It needs a C compiler for this machine, which "
      "CC names, or CC_FOR_BUILD in a cross build.\n${log}")
  endif()

  set(CudaProbe_DIR "${folder}/package" CACHE PATH "The folder of CudaProbeConfig.cmake" FORCE)
  if(CMAKE_FIND_PACKAGE_REDIRECTS_DIR)
    # Otherwise FetchContent writes files here that call the package found without loading it.
    set(_CudaProbe_PACKAGE_DIR "${folder}/package" CACHE INTERNAL "")
    foreach(suffix IN ITEMS "" Version)
      file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/CudaProbeConfig${suffix}.cmake"
        "include(\"\${_CudaProbe_PACKAGE_DIR}/CudaProbeConfig${suffix}.cmake\")\n")
    endforeach()
  endif()
endfunction()

_cuda_probe_bootstrap()
