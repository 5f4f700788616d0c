pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# The tests run the targets too, so that they keep up with the product without clang.
biotope_library(biotope_fuzz EXCLUDE entry.cpp)
target_link_libraries(biotope_fuzz PUBLIC biotope_cpu biotope_io PRIVATE PkgConfig::xxhash)

if(NOT BIOTOPE_FUZZ)
  target_link_libraries(biotope_fuzz PUBLIC biotope_app)
  target_compile_options(biotope_fuzz PRIVATE -O1)
  add_library(biotope_fuzz_entry OBJECT entry.cpp)
  target_link_libraries(biotope_fuzz_entry PRIVATE biotope_fuzz)
  return()
endif()

add_executable(biotope-fuzz entry.cpp)
target_link_libraries(biotope-fuzz PRIVATE biotope_fuzz)
target_link_options(biotope-fuzz PRIVATE -fsanitize=fuzzer)

# Instrumented code is slow to compile. So: of the commands, only what starts a world; the common
# headers once a library; and optimisation only for the steps.
foreach(name genealogist simulation timeline)
  target_sources(biotope_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/host/app/${name}.cpp)
endforeach()
foreach(library biotope_sim biotope_cpu biotope_io biotope_fuzz)
  target_precompile_headers(${library} PRIVATE <algorithm> <deque> <filesystem> <functional> <map>
                            <set> <variant> <fmt/format.h> <glm/glm.hpp>)
endforeach()
target_compile_options(biotope_cpu PRIVATE -O1 -fno-sanitize-coverage=trace-cmp)
