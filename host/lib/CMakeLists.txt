if(BIOTOPE_VIEWER)
  biotope_library(biotope_lib EXCLUDE render_absent.cpp)
  target_link_libraries(biotope_lib PUBLIC biotope_render)
else()
  biotope_library(biotope_lib EXCLUDE render/drawing_options.cpp render/offscreen.cpp render/png.cpp)
endif()
# Worlds and formats register themselves, so nothing else refers to their objects.
target_link_libraries(biotope_lib PUBLIC
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,biotope_cpu,biotope_cuda,biotope_io>")

# libbiotope.so exports include/biotope alone. The programs here link the same objects statically,
# since the viewer and the benchmark also use what it hides.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(biotope_shared SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
add_library(biotope::biotope ALIAS biotope_shared)
target_link_libraries(biotope_shared PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,biotope_lib>")
target_link_options(biotope_shared PRIVATE
  LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(biotope_shared INTERFACE cxx_std_20)
target_include_directories(biotope_shared INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
set_target_properties(biotope_shared PROPERTIES OUTPUT_NAME biotope EXPORT_NAME biotope
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT SKBUILD)  # A wheel cannot hold links, and would get a copy under each name.
  set_target_properties(biotope_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
