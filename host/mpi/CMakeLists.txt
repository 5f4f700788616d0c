set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(NOT MPI_FOUND)
  message(STATUS "MPI was not found: sweeps will run on one machine")
  return()
endif()

add_library(biotope-mpi MODULE ranks.cpp)
target_include_directories(biotope-mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(biotope-mpi PRIVATE MPI::MPI_CXX)
set_target_properties(biotope-mpi PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON
  BUILD_WITH_INSTALL_RPATH ON)
add_dependencies(biotope biotope-mpi)
