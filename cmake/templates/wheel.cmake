# Runs last when scikit-build-core installs. Each file has run paths for every depth, and now its
# own is known, so those that would lead above the environment are dropped: others may write there.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(_cuda_probe_trim_run_paths file steps_to_top)
  file(READ_ELF "${file}" RPATH old RUNPATH old CAPTURE_ERROR not_elf)
  set(new "")
  string(REPEAT "../" ${steps_to_top} top)
  foreach(entry IN LISTS old)
    string(FIND "${entry}" "$ORIGIN/${top}../" at)
    string(REGEX REPLACE "^[$]ORIGIN/([.][.]/)*" "" inner "${entry}")
    if(NOT at EQUAL 0 OR NOT inner IN_LIST _CudaProbe_WHEEL_FOLDERS)
      list(APPEND new "${entry}")
    endif()
  endforeach()
  if(NOT "${new}" STREQUAL "${old}")
    list(JOIN new ":" new)
    execute_process(COMMAND chmod u+w "${file}") # the project may have made it read-only
    file(RPATH_SET FILE "${file}" NEW_RPATH "${new}")
  endif()
endfunction()

# `steps` lead from where that part of a wheel is unpacked to the environment's top.
function(_cuda_probe_trim_below part steps)
  foreach(file IN LISTS CMAKE_INSTALL_MANIFEST_FILES)
    cmake_path(IS_PREFIX part "${file}" NORMALIZE is_below)
    if(part AND is_below AND EXISTS "${file}" AND NOT IS_SYMLINK "${file}")
      file(RELATIVE_PATH below "${part}" "${file}")
      string(REGEX REPLACE "[^/]" "" slashes "${below}")
      string(LENGTH "${slashes}" depth)
      math(EXPR steps_to_top "${depth} + ${steps}")
      _cuda_probe_trim_run_paths("${file}" ${steps_to_top})
    endif()
  endforeach()
endfunction()

cmake_policy(POP)
