find_package(CLI11 CONFIG REQUIRED)

if(BIOTOPE_VIEWER)
  biotope_library(biotope_app EXCLUDE main.cpp viewer_absent.cpp)
  target_link_libraries(biotope_app PUBLIC biotope_render)
else()
  file(GLOB viewer RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS viewer/*.cpp)
  biotope_library(biotope_app EXCLUDE main.cpp ${viewer})
endif()
target_link_libraries(biotope_app PUBLIC biotope_cpu biotope_cuda biotope_io PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES
  COMPILE_DEFINITIONS BIOTOPE_VERSION="${PROJECT_VERSION}")
set_source_files_properties(info.cpp PROPERTIES
  COMPILE_DEFINITIONS BIOTOPE_VERSION="${PROJECT_VERSION}")
# Parsing arguments takes no time to run, and a long time to optimise.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
file(GLOB clerical CONFIGURE_DEPENDS plot/*.cpp sweep/*.cpp)
set_source_files_properties(${clerical} PROPERTIES COMPILE_OPTIONS -O1)

add_executable(biotope main.cpp)
target_link_libraries(biotope PRIVATE biotope_app)
