find_package(CLI11 CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(NOT BIOTOPE_VIEWER)
  list(FILTER sources EXCLUDE REGEX "/bench/render/")
endif()
add_executable(biotope-bench ${sources})
target_link_libraries(biotope-bench PRIVATE biotope_app CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
