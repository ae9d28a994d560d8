# What find_package was asked for.

# Lets a function expand these, also as $ENV{} or $CACHE{}, with no complaint from --warn-uninitialized.
macro(_cuda_probe_default)
  foreach(_cuda_name IN ITEMS ${ARGN})
    string(APPEND ${_cuda_name} "")
  endforeach()
endmacro()

# The version or range, in the syntax of CudaProbe_REQUIRE; empty if there is none.
function(_cuda_probe_wanted_version name out)
  set(wanted "")
  if(${name}_FIND_VERSION_RANGE)
    set(below "<")
    if("${${name}_FIND_VERSION_RANGE_MAX}" STREQUAL "INCLUDE")
      set(below "<=")
    endif()
    set(wanted ">=${${name}_FIND_VERSION_MIN} ${below}${${name}_FIND_VERSION_MAX}")
  elseif(${name}_FIND_VERSION_EXACT)
    set(wanted "${${name}_FIND_VERSION}")
  elseif(${name}_FIND_VERSION)
    set(wanted ">=${${name}_FIND_VERSION}")
  endif()
  string(REGEX REPLACE "([0-9]+\\.[0-9]+\\.[0-9]+)\\.[0-9]+" "\\1" wanted "${wanted}")
  set(${out} "${wanted}" PARENT_SCOPE)
endfunction()

function(_cuda_probe_fail name reason)
  # Indented lines are printed as they are.
  string(REPLACE "\n" "\n  " reason "  ${reason}")
  if(${name}_FIND_REQUIRED)
    message(FATAL_ERROR "Could NOT find a suitable CUDA toolkit:\n${reason}")
  elseif(NOT ${name}_FIND_QUIETLY AND NOT _CudaProbe_IN_CONFIG) # where CMake says it
    message(STATUS "Could NOT find a suitable CUDA toolkit:\n${reason}")
  endif()
  set(${name}_FOUND FALSE PARENT_SCOPE)
  set(${name}_NOT_FOUND_MESSAGE "${reason}" PARENT_SCOPE)
  unset(${name}_VERSION PARENT_SCOPE)
endfunction()

function(_cuda_probe_allows_mix out)
  get_property(allowed GLOBAL PROPERTY _CudaProbe_ALLOW_MIX)
  _cuda_probe_default(CUDA_PROBE_ALLOW_MIX)
  set(${out} FALSE PARENT_SCOPE)
  if(allowed OR CudaProbe_ALLOW_MIX OR "$ENV{CUDA_PROBE_ALLOW_MIX}")
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Stops, whether or not the call was QUIET, unless the user means to mix toolkits.
function(_cuda_probe_mix)
  cmake_parse_arguments(PARSE_ARGV 0 text "" "" "")
  list(JOIN text_UNPARSED_ARGUMENTS "" text)
  _cuda_probe_allows_mix(allowed)
  if(allowed)
    message(WARNING "${text}")
  else()
    message(FATAL_ERROR "${text}\nTo go on all the same, give -DCudaProbe_ALLOW_MIX=ON.")
  endif()
endfunction()

function(_cuda_probe_stop change)
  string(REPLACE "\n" "\n  " change "${change}")
  _cuda_probe_mix("This build folder was configured with $CACHE{_CudaProbe_KEPT}, but\n"
    "  ${change}\n"
    "Continuing would mix two toolkits. To start afresh, run cmake with --fresh (CMake 3.24 or "
    "newer), or delete CMakeCache.txt and CMakeFiles in ${CMAKE_BINARY_DIR}.")
endfunction()
