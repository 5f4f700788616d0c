cmake_minimum_required(VERSION 3.25)
project(Biotope VERSION 0.1.0 LANGUAGES C CXX)

option(BIOTOPE_CUDA "Build the CUDA back end if nvcc is found" ON)
option(BIOTOPE_VIEWER "Build `view` and `render`, which need OpenGL's libraries" ON)
option(BIOTOPE_TESTS "Build the tests and benchmarks" ON)
option(BIOTOPE_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Cuda)
include(Compilers)
include(Targets)
find_package(PkgConfig REQUIRED)

# Lint builds this alone: make it depend on any header that the build writes.
add_custom_target(generated_headers)

add_subdirectory(sim)
add_subdirectory(cuda)
add_subdirectory(host/cpu)
add_subdirectory(host/io)
if(BIOTOPE_VIEWER)
  add_subdirectory(render)
endif()
add_subdirectory(host/app)

if(BIOTOPE_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
