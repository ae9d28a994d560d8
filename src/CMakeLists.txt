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
  compiler=cmake/templates/compiler.cmake
  findcuda=cmake/templates/findcuda.cmake
  mix=cmake/templates/mix.cmake
  wheel=cmake/templates/wheel.cmake
  hooks=cmake/templates/hooks.cmake
  keep=cmake/templates/keep.cmake
  language=cmake/templates/language.cmake
  targets=cmake/templates/targets.cmake
  architectures=cmake/templates/architectures.cmake
  add_check=cmake/templates/add_check.cmake
  windows=cmake/templates/windows.cmake
  windows_profile=cmake/templates/windows.profile.in
  compat=src/include/cudaprobe/compat.h
  nvcc=cmake/templates/nvcc.in
  profile=cmake/templates/nvcc.profile.in
  pkgconfig=pkgconfig/cuda-probe.pc.in)
embed(program_templates.c clangd=cmake/templates/clangd.in
  help=src/tool/cli/help.txt trial=src/tool/doctor/trial.cu)

# Every record in discover/layouts is listed, so a new layout needs no line anywhere else.
file(GLOB layouts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" discover/layouts/*.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${layouts})
set(records "")
foreach(layout IN LISTS layouts)
  file(STRINGS "${layout}" lines REGEX "^const struct layout layout_")
  string(REGEX MATCHALL "layout_[a-z0-9_]+" names "${lines}")
  list(APPEND records ${names})
endforeach()
list(JOIN records ", " declared)
list(JOIN records ", &" listed)
file(GENERATE OUTPUT all_layouts.c CONTENT "#include \"discover/discover.h\"
extern const struct layout ${declared};
const struct layout *const all_layouts[] = {&${listed}, NULL};
")
# CMake 3.18 does not work this out.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/all_layouts.c" "${CMAKE_CURRENT_BINARY_DIR}/cudaprobe.def"
  PROPERTIES GENERATED TRUE)

set(system posix)
if(WIN32)
  set(system windows)
endif()

# The library is all of src/ but tool/ and the other system's calls.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.c host/${system}/*.c)
add_library(core OBJECT ${sources} ${layouts} "${CMAKE_CURRENT_BINARY_DIR}/all_layouts.c" templates.c)
target_include_directories(core PUBLIC . include)
target_compile_definitions(core PUBLIC _GNU_SOURCE _FILE_OFFSET_BITS=64 CUDA_PROBE_VERSION="${PROJECT_VERSION}")
if(WIN32)
  target_compile_definitions(core PUBLIC _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1 _CRT_SECURE_NO_WARNINGS)
elseif(CUDA_PROBE_STATIC)
  target_compile_options(core PRIVATE -fno-lto) # the static library needs machine code; see below
endif()
target_link_libraries(core PUBLIC ${CMAKE_DL_LIBS})
set_target_properties(core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# Only the program and the fuzzers read built files.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" tool/formats/*.c)
add_library(built_formats OBJECT ${sources})
target_link_libraries(built_formats PUBLIC core)
# Without zlib, `check` refuses wheels.
find_package(ZLIB)
if(ZLIB_FOUND)
  target_compile_definitions(built_formats PRIVATE HAVE_ZLIB)
  target_link_libraries(built_formats PUBLIC ZLIB::ZLIB)
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" tool/*/*.c)
list(FILTER sources EXCLUDE REGEX "^tool/(formats|host)/")
add_executable(cuda-probe ${sources} tool/host/${system}.c tool/host/${system}_files.c program_templates.c)
target_sources(cuda-probe PRIVATE tool/host/${system}_watch.c)
if(NOT WIN32)
  # The program carries this library, which goes into other programs and can use nothing of theirs.
  add_library(audit MODULE tool/host/audit.c)
  set(alone -ffreestanding -fno-sanitize=all -fno-stack-protector -fno-lto)
  target_compile_options(audit PRIVATE ${alone})
  target_link_options(audit PRIVATE ${alone} -nostdlib -s)
  add_custom_command(OUTPUT audit_template.c
    COMMAND "${CMAKE_COMMAND}" -DOUTPUT=audit_template.c "-DFILES=audit=$<TARGET_FILE:audit>"
      -P "${PROJECT_SOURCE_DIR}/cmake/build/embed.cmake"
    DEPENDS audit VERBATIM)
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/audit_template.c" PROPERTIES COMPILE_OPTIONS -w)
  target_sources(cuda-probe PRIVATE audit_template.c)
endif()
target_link_libraries(cuda-probe PRIVATE core built_formats)
set_target_properties(cuda-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")

add_library(cudaprobe SHARED $<TARGET_OBJECTS:core>)
set_target_properties(cudaprobe PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1 EXPORT_NAME libcudaprobe)

set(libraries cudaprobe)
if(WIN32)
  # Its header says what the DLL exports. There is no static library, as nothing could be hidden in it.
  file(READ include/cudaprobe.h header)
  string(REGEX MATCHALL "cudaprobe_[a-z_]+\\([a-z]" exports "${header}")
  list(FILTER exports EXCLUDE REGEX "^cudaprobe_trace")
  list(TRANSFORM exports REPLACE "\\(.$" "")
  list(REMOVE_DUPLICATES exports)
  list(JOIN exports "\n" exports)
  file(GENERATE OUTPUT cudaprobe.def CONTENT "EXPORTS\n${exports}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/cudaprobe.h)
  target_sources(cudaprobe PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/cudaprobe.def")
  set_target_properties(cudaprobe PROPERTIES PREFIX "")
  if(MINGW)
    target_link_options(cuda-probe PRIVATE -static)
    target_link_options(cudaprobe PRIVATE -static-libgcc)
  endif()
elseif(CUDA_PROBE_STATIC)
  # One object with its hidden symbols made local, or they would collide with the user's own.
  add_custom_command(OUTPUT cudaprobe.o
    COMMAND "${CMAKE_LINKER}" -r -o cudaprobe.o $<TARGET_OBJECTS:core>
    COMMAND "${CMAKE_OBJCOPY}" --localize-hidden cudaprobe.o
    DEPENDS core $<TARGET_OBJECTS:core>
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(cudaprobe_static STATIC cudaprobe.o)
  set_target_properties(cudaprobe_static PROPERTIES OUTPUT_NAME cudaprobe EXPORT_NAME static)
  list(APPEND libraries cudaprobe_static)
endif()

foreach(library IN LISTS libraries)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
