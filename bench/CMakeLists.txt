find_package(CLI11 CONFIG REQUIRED)
find_package(box2d CONFIG REQUIRED)

# Machines built by hand and rebuilt in Box2D, which the tests use too.
add_library(biotope_garage STATIC machines/box2d_trial.cpp machines/garage.cpp)
target_link_libraries(biotope_garage PUBLIC biotope_sim box2d::box2d)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/bench/machines/(box2d_trial|garage).cpp")
if(NOT BIOTOPE_VIEWER)
  list(FILTER sources EXCLUDE REGEX "/bench/render/")
endif()
add_executable(biotope-bench ${sources})
target_link_libraries(biotope-bench PRIVATE biotope_app biotope_garage CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
