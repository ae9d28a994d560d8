# The least that any package must do: start a program, and make BARE_TARGETS imported targets.
execute_process(COMMAND true)
foreach(number RANGE 1 ${BARE_TARGETS})
  add_library(Bare::${number} UNKNOWN IMPORTED)
  set_target_properties(Bare::${number} PROPERTIES IMPORTED_LOCATION "/lib/lib${number}.so")
endforeach()
