find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_subdirectory(unit)

# The other tests meet the product as users do: installed, and then moved.
set(stage "${CMAKE_CURRENT_BINARY_DIR}/stage")
add_test(NAME install
  COMMAND "${CMAKE_COMMAND}" -E env "DESTDIR=${stage}" "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}")
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

function(add_python_test name file function)
  add_test(NAME "${name}"
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${file}" ${function} ${ARGN})
  set(environment
    "CUDA_PROBE_TEST_PREFIX=${stage}${CMAKE_INSTALL_PREFIX}"
    "CUDA_PROBE_TEST_BUILD=${PROJECT_BINARY_DIR}"
    "CUDA_PROBE_TEST_DEFAULT_CMAKE=${CMAKE_COMMAND}"
    "CUDA_PROBE_TEST_CFLAGS=${CMAKE_C_FLAGS}")
  set_tests_properties("${name}" PROPERTIES
    FIXTURES_REQUIRED installed SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

# These run only under `ctest -C Releases`, which scripts/test-release gives.
function(add_release_test version name file function)
  set(name release.${version}.${name})
  add_python_test(${name} "${file}" ${function} ${ARGN} CONFIGURATIONS Releases)
  set_property(TEST ${name} PROPERTY LABELS release)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
    "CUDA_PROBE_TEST_RELEASE=${CMAKE_CURRENT_BINARY_DIR}/release-${version}")
  if(function STREQUAL "build")
    set_property(TEST ${name} PROPERTY FIXTURES_SETUP release-${version})
  else()
    set_property(TEST ${name} APPEND PROPERTY FIXTURES_REQUIRED release-${version})
  endif()
endfunction()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS release/releases.txt)
file(STRINGS release/releases.txt releases REGEX "^[^#]")
set(versions "")
foreach(release IN LISTS releases)
  separate_arguments(release)
  list(GET release 0 version)
  list(APPEND versions ${version})
  add_release_test(${version} build "${CMAKE_CURRENT_SOURCE_DIR}/release/released.py" build ${release})
endforeach()

file(GLOB_RECURSE python_files CONFIGURE_DEPENDS *.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${python_files})
execute_process(COMMAND "${Python3_EXECUTABLE}" -B discover.py . WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  RESULT_VARIABLE status OUTPUT_VARIABLE names ERROR_VARIABLE faults OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT status EQUAL 0)
  string(REPLACE "\n" "\n  " faults "${faults}")
  message(FATAL_ERROR "Some tests would never run:\n  ${faults}")
endif()

string(REPLACE "\n" ";" names "${names}")
foreach(name IN LISTS names)
  string(REGEX MATCH "^(.*)\\.(.*)\\.(.*)$" name "${name}")
  set(file "${CMAKE_CURRENT_SOURCE_DIR}/${CMAKE_MATCH_1}/test_${CMAKE_MATCH_2}.py")
  set(function test_${CMAKE_MATCH_3})
  if(name MATCHES "^release\\.(.*)")
    set(name ${CMAKE_MATCH_1})
    foreach(version IN LISTS versions)
      add_release_test(${version} ${name} "${file}" ${function})
    endforeach()
  elseif(name MATCHES "^wine\\.") # for scripts/test-windows
    add_python_test(${name} "${file}" ${function} CONFIGURATIONS Wine)
  else()
    add_python_test(${name} "${file}" ${function})
  endif()
endforeach()

# Under ASan this is by far the slowest, so it starts first.
set_property(TEST robustness.library.each_allocation_fails_in_turn PROPERTY COST 1000)

file(GLOB recordings CONFIGURE_DEPENDS layouts/*.layout)
foreach(recording IN LISTS recordings)
  get_filename_component(name "${recording}" NAME_WLE)
  add_python_test(layouts.recorded.${name} "${CMAKE_CURRENT_SOURCE_DIR}/layouts/test_replay.py" replay "${recording}")
endforeach()
