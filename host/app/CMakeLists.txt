find_package(CLI11 CONFIG REQUIRED)
find_package(Boost REQUIRED)

if(BIOTOPE_VIEWER)
  biotope_library(biotope_app EXCLUDE main.cpp viewer_absent.cpp)
else()
  file(GLOB viewer RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS viewer/*.cpp)
  biotope_library(biotope_app EXCLUDE main.cpp ${viewer})
endif()
target_link_libraries(biotope_app PUBLIC biotope_lib PRIVATE CLI11::CLI11 Boost::headers)
target_compile_definitions(biotope_app PRIVATE BIOTOPE_VERSION="${PROJECT_VERSION}")
# The commands spend their time in the library.
target_compile_options(biotope_app PRIVATE $<$<CONFIG:Release>:-O1>)
# Parsing arguments takes no time to run, and a long time to optimise.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(biotope main.cpp)
target_link_libraries(biotope PRIVATE biotope_app)
