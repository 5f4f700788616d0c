pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# The tests run the targets too, so that they keep up with the product without clang.
biotope_library(biotope_fuzz EXCLUDE entry.cpp)
target_link_libraries(biotope_fuzz PUBLIC biotope_lib PRIVATE PkgConfig::xxhash)

if(NOT BIOTOPE_FUZZ)
  target_compile_options(biotope_fuzz PRIVATE -O1)
  add_library(biotope_fuzz_entry OBJECT entry.cpp)
  target_link_libraries(biotope_fuzz_entry PRIVATE biotope_fuzz)
  return()
endif()

add_executable(biotope-fuzz entry.cpp)
target_link_libraries(biotope-fuzz PRIVATE biotope_fuzz)
target_link_options(biotope-fuzz PRIVATE -fsanitize=fuzzer)

# Instrumented code is slow to compile, so only the steps are optimised.
target_compile_options(biotope_cpu PRIVATE -O1 -fno-sanitize-coverage=trace-cmp)
