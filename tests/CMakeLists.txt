find_package(doctest CONFIG REQUIRED)
include(${doctest_DIR}/doctest.cmake)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
if(NOT BIOTOPE_VIEWER)
  list(FILTER sources EXCLUDE REGEX "^render/")
endif()
add_executable(biotope-tests ${sources})
target_link_libraries(biotope-tests PRIVATE biotope_fuzz biotope_harness doctest::doctest)
target_compile_definitions(biotope-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
# Tests take longer to optimise than to run.
target_compile_options(biotope-tests PRIVATE -O1)
add_dependencies(biotope-tests biotope biotope-walkers biotope_shared)
target_compile_definitions(biotope-tests PRIVATE BIOTOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
biotope_unity(biotope-tests)

doctest_discover_tests(biotope-tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300)
