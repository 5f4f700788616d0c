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
# But for the float64 sums, which a sanitizer's build would otherwise leave at -O0.
set_source_files_properties(sim/particles/ewald_sum.cpp sim/particles/reference.cpp PROPERTIES
  COMPILE_OPTIONS -O1)
add_dependencies(biotope-tests biotope biotope-walkers biotope_shared)
target_compile_definitions(biotope-tests PRIVATE BIOTOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
biotope_unity(biotope-tests)

doctest_discover_tests(biotope-tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 300)

if(BIOTOPE_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    foreach(backend cpu cuda)
      add_test(NAME "python ${name} on ${backend}"
               COMMAND ${Python_EXECUTABLE} -B -m pytest ${file} --backend ${backend})
      set_tests_properties("python ${name} on ${backend}" PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300
        ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;OPENBLAS_NUM_THREADS=1")
    endforeach()
  endforeach()
endif()
