find_package(doctest CONFIG REQUIRED)
include(${doctest_DIR}/doctest.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(NOT BIOTOPE_VIEWER)
  list(FILTER sources EXCLUDE REGEX "/tests/render/")
endif()
add_executable(biotope-tests ${sources})
target_link_libraries(biotope-tests PRIVATE biotope_fuzz biotope_harness doctest::doctest)
target_compile_definitions(biotope-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests take longer to optimise than to run.
target_compile_options(biotope-tests PRIVATE -O1)
add_dependencies(biotope-tests biotope)
set_source_files_properties(render/commands_test.cpp host/app/release_test.cpp
  host/app/sweep_test.cpp host/app/toolkit_test.cpp host/io/ordinary_files_test.cpp PROPERTIES
  COMPILE_DEFINITIONS BIOTOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

doctest_discover_tests(biotope-tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300)
