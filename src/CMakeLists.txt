# embed(<C file> <name>=<file>...) makes each file the C string template_<name>.
function(embed output)
  list(TRANSFORM ARGN REPLACE "^[a-z_]+=" "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE files)
  list(JOIN ARGN "|" entries)
  set(script "${PROJECT_SOURCE_DIR}/cmake/build/embed.cmake")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/${output}" "-DFILES=${entries}" -P "${script}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    DEPENDS ${files} "${script}"
    VERBATIM)
endfunction()

embed(templates.c
  module=cmake/templates/FindCudaProbe.cmake.in
  find=cmake/templates/FindCUDAToolkit.cmake.in
  toolchain=cmake/templates/toolchain.cmake.in
  request=cmake/templates/request.cmake
  check=cmake/templates/check.cmake
  keep=cmake/templates/keep.cmake
  language=cmake/templates/language.cmake
  targets=cmake/templates/targets.cmake
  architectures=cmake/templates/architectures.cmake
  compat=src/include/cudaprobe/compat.h
  nvcc=cmake/templates/nvcc.in
  profile=cmake/templates/nvcc.profile.in
  pkgconfig=pkgconfig/cuda-probe.pc.in)
embed(program_templates.c help=src/cli/help.txt trial=src/doctor/trial.cu)

add_library(core OBJECT
  api/api.c api/devices.c
  base/arena.c base/list.c base/map.c base/path.c base/requirement.c base/str.c base/text.c
  base/version.c
  choose/architectures.c choose/explain.c choose/judge.c
  discover/classic.c discover/distro.c discover/expand.c discover/hpc_sdk.c discover/nix.c
  discover/nvcc.c discover/python.c discover/redist.c discover/sources.c
  emit/cmake.c emit/generate.c emit/json.c emit/pkgconfig.c emit/place.c emit/quote.c emit/root.c
  formats/elf.c formats/header.c formats/json.c formats/pin.c formats/versions.c formats/wrapper.c
  host/env.c host/fs.c host/library.c host/loader.c host/run.c host/write.c
  inspect/addon.c inspect/architectures.c inspect/binary.c inspect/compiler.c inspect/components.c
  inspect/contents.c inspect/devices.c inspect/driver.c
  inspect/finding.c inspect/host_compiler.c inspect/packages.c inspect/part.c inspect/target.c
  inspect/toolkit.c
  search/assemble.c search/exports.c search/facts.c search/plan.c search/request.c search/search.c
  templates.c)
target_include_directories(core PUBLIC . include)
target_compile_definitions(core PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64 CUDA_PROBE_VERSION="${PROJECT_VERSION}")
target_compile_options(core PRIVATE -fno-lto) # the static library needs machine code; see below
target_link_libraries(core PUBLIC ${CMAKE_DL_LIBS})
set_target_properties(core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_executable(cuda-probe
  cli/arguments.c cli/doctor.c cli/generate.c cli/hardware.c cli/main.c cli/report.c cli/root.c
  doctor/build.c doctor/driver.c doctor/generated.c doctor/loader.c doctor/trial.c
  emit/settings.c host/process.c
  program_templates.c)
target_link_libraries(cuda-probe PRIVATE core)
set_target_properties(cuda-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")

add_library(cudaprobe SHARED $<TARGET_OBJECTS:core>)
set_target_properties(cudaprobe PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1 EXPORT_NAME libcudaprobe)

# One object with its hidden symbols made local, or they would collide with the user's own.
add_custom_command(OUTPUT cudaprobe.o
  COMMAND "${CMAKE_LINKER}" -r -o cudaprobe.o $<TARGET_OBJECTS:core>
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden cudaprobe.o
  DEPENDS core $<TARGET_OBJECTS:core>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(cudaprobe_static STATIC cudaprobe.o)
set_target_properties(cudaprobe_static PROPERTIES OUTPUT_NAME cudaprobe EXPORT_NAME static)

foreach(library IN ITEMS cudaprobe cudaprobe_static)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
