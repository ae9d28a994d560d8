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

# Each `def test_x(box)` in <folder>/test_<topic>.py is the test <folder>.<topic>.x
file(GLOB files CONFIGURE_DEPENDS */test_*.py)
foreach(file IN LISTS files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  string(REGEX REPLACE ".*/([^/]+)/test_([^/]+)\\.py" "\\1.\\2" topic "${file}")
  file(STRINGS "${file}" definitions REGEX "^def test_[a-z0-9_]+\\(box\\)")
  foreach(definition IN LISTS definitions)
    string(REGEX REPLACE "^def test_([a-z0-9_]+).*" "\\1" name "${definition}")
    add_python_test(${topic}.${name} "${file}" test_${name})
  endforeach()
endforeach()

file(GLOB recordings CONFIGURE_DEPENDS layouts/*.layout)
foreach(recording IN LISTS recordings)
  get_filename_component(name "${recording}" NAME_WLE)
  add_python_test(layouts.recorded.${name} "${CMAKE_CURRENT_SOURCE_DIR}/layouts/test_replay.py" replay "${recording}")
endforeach()
