foreach(name IN ITEMS base formats)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE core)
  add_test(NAME unit.${name} COMMAND test_${name})
endforeach()

add_subdirectory(../fuzz fuzz)
