# The libFuzzer targets in tests/fuzz. scripts/fuzz builds and runs them.
option(UNDERSTUDY_FUZZ "Build the fuzz targets; needs Clang and UNDERSTUDY_SANITIZE" OFF)

if(UNDERSTUDY_FUZZ)
  target_compile_options(understudy_core PUBLIC -fsanitize=fuzzer-no-link)
endif()

add_custom_target(fuzz_targets)
file(GLOB fuzz_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/fuzz/fuzz_*.c)
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  if(UNDERSTUDY_FUZZ)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source}) # So that clang-tidy knows its flags.
  endif()
  target_link_libraries(${name} PRIVATE understudy_core)
  add_dependencies(fuzz_targets ${name})
endforeach()
