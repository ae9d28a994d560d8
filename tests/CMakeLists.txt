find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

add_subdirectory(unit)

# The other tests meet the product as users do: installed, and then moved.
set(stage "${CMAKE_CURRENT_BINARY_DIR}/stage")
add_test(NAME install
  COMMAND "${CMAKE_COMMAND}" -E env "DESTDIR=${stage}" "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}")
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

function(add_python_test name file function)
  add_test(NAME "${name}" COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py" "${file}" ${function} ${ARGN})
  set(environment
    "CUDA_PROBE_TEST_PREFIX=${stage}${CMAKE_INSTALL_PREFIX}"
    "CUDA_PROBE_TEST_BUILD=${PROJECT_BINARY_DIR}"
    "CUDA_PROBE_TEST_DEFAULT_CMAKE=${CMAKE_COMMAND}"
    "CUDA_PROBE_TEST_CFLAGS=${CMAKE_C_FLAGS}")
  set_tests_properties("${name}" PROPERTIES
    FIXTURES_REQUIRED installed SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()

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
  add_python_test(${name} "${file}" ${function})
endforeach()

file(GLOB recordings CONFIGURE_DEPENDS layouts/*.layout)
foreach(recording IN LISTS recordings)
  get_filename_component(name "${recording}" NAME_WLE)
  add_python_test(layouts.recorded.${name} "${CMAKE_CURRENT_SOURCE_DIR}/layouts/test_replay.py" replay "${recording}")
endforeach()
