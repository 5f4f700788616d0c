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

if(BIOTOPE_HAS_CUDA)
  target_sources(biotope-bench PRIVATE suite/cuda_rig.cu)
  set_source_files_properties(suite/cpu_rig.cpp PROPERTIES COMPILE_DEFINITIONS BIOTOPE_CUDA_RIG)
  set(architectures ", for GPU architectures ${CMAKE_CUDA_ARCHITECTURES}")
  string(REPLACE ";" " " architectures "${architectures}")
endif()
set_source_files_properties(suite/suite.cpp PROPERTIES COMPILE_DEFINITIONS
  "BIOTOPE_BUILD=\"Biotope ${PROJECT_VERSION}, ${CMAKE_BUILD_TYPE}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}${architectures}\";$<$<BOOL:${BIOTOPE_VIEWER}>:BIOTOPE_FRAME_TRIAL>")
