find_package(CLI11 CONFIG REQUIRED)
find_package(box2d CONFIG REQUIRED)

# What the tests use too: the harness, and machines built by hand and rebuilt in Box2D.
set(harness bench.cpp books.cpp soak.cpp suite/cpu_chains.cpp suite/cpu_rig.cpp suite/report.cpp
            suite/suite.cpp machines/box2d_trial.cpp machines/hand_built.cpp)
add_library(biotope_harness STATIC ${harness})
target_link_libraries(biotope_harness PUBLIC biotope_app box2d::box2d)

file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${harness})
if(NOT BIOTOPE_VIEWER)
  list(FILTER sources EXCLUDE REGEX "^render/")
endif()
add_executable(biotope-bench ${sources})
target_link_libraries(biotope-bench PRIVATE biotope_harness CLI11::CLI11)
biotope_unity(biotope_harness)
biotope_unity(biotope-bench)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0
  COMPILE_DEFINITIONS $<$<BOOL:${BIOTOPE_VIEWER}>:BIOTOPE_FRAME_TRIAL>)

if(BIOTOPE_HAS_CUDA)
  target_sources(biotope_harness PRIVATE suite/cuda_rig.cu)
  target_compile_definitions(biotope_harness PUBLIC BIOTOPE_HAS_CUDA)
  set(architectures ", for GPU architectures ${CMAKE_CUDA_ARCHITECTURES}")
  string(REPLACE ";" " " architectures "${architectures}")
endif()
set_source_files_properties(suite/suite.cpp PROPERTIES COMPILE_DEFINITIONS
  "BIOTOPE_BUILD=\"Biotope ${PROJECT_VERSION}, ${CMAKE_BUILD_TYPE}, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}${architectures}\"")
