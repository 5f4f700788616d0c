set(remedy "Install the packages in scripts/packages.sh, or build without the viewer: -DBIOTOPE_VIEWER=OFF")
find_package(glfw3 3.3 CONFIG QUIET)
pkg_check_modules(imgui QUIET IMPORTED_TARGET imgui)
pkg_check_modules(stb QUIET IMPORTED_TARGET stb)
find_path(EGL_INCLUDE_DIR EGL/egl.h)
find_program(GLAD glad)
foreach(found glfw3_FOUND imgui_FOUND stb_FOUND EGL_INCLUDE_DIR GLAD)
  if(NOT ${found})
    string(REGEX REPLACE "_.*" "" missing ${found})
    message(FATAL_ERROR "The viewer needs ${missing}. ${remedy}")
  endif()
endforeach()

# OpenGL and EGL are loaded when first needed, so that `biotope run` starts without a driver.
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${GLAD} --reproducible --quiet --api=gl:core=4.5 --extensions= --out-path=${glad} c
  COMMENT "Generating the OpenGL loader"
  VERBATIM)
add_custom_target(glad_sources DEPENDS ${glad}/src/gl.c)
add_dependencies(generated_headers glad_sources)

biotope_library(biotope_render)
biotope_embed(biotope_render shaders embedded_shaders)
biotope_embed(biotope_render thumbnails embedded_thumbnails)
add_dependencies(biotope_render glad_sources)
target_sources(biotope_render PRIVATE ${glad}/src/gl.c)
target_include_directories(biotope_render SYSTEM PUBLIC ${glad}/include PRIVATE ${EGL_INCLUDE_DIR})
target_compile_definitions(biotope_render PRIVATE GLFW_INCLUDE_NONE EGL_NO_X11)
target_link_libraries(biotope_render PUBLIC biotope_sim PkgConfig::imgui PkgConfig::stb
                      PRIVATE glfw ${CMAKE_DL_LIBS})
