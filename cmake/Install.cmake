# `cmake --install`, and the .deb and .tar.gz that CPack makes.
#
# The layout under the prefix is fixed, since the program finds lib/biotope from its own place.
# Without BUILD_WITH_INSTALL_RPATH, CMake keeps room for that path with empty entries, which the
# loader takes for the current folder.
set_target_properties(biotope PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/biotope" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)

set(manual ${PROJECT_BINARY_DIR}/biotope.1)
set(completion ${PROJECT_BINARY_DIR}/biotope.bash)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(CODE "
  execute_process(COMMAND [[$<TARGET_FILE:biotope>]] manual
                  OUTPUT_FILE [[${manual}]] COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND [[$<TARGET_FILE:biotope>]] completion
                  OUTPUT_FILE [[${completion}]] COMMAND_ERROR_IS_FATAL ANY)")

install(TARGETS biotope RUNTIME DESTINATION bin)
set_target_properties(biotope_shared PROPERTIES
  INSTALL_RPATH "$ORIGIN/biotope" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS biotope_shared EXPORT biotope LIBRARY DESTINATION lib)
install(DIRECTORY include/biotope DESTINATION include)
install(EXPORT biotope NAMESPACE biotope:: FILE biotope-config.cmake DESTINATION lib/cmake/biotope)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(biotope-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/biotope-config-version.cmake DESTINATION lib/cmake/biotope)
if(TARGET biotope-mpi)
  install(TARGETS biotope-mpi LIBRARY DESTINATION lib/biotope)
endif()
install(FILES ${manual} DESTINATION share/man/man1)
install(FILES ${completion} DESTINATION share/bash-completion/completions RENAME biotope)
install(FILES LICENSE DESTINATION share/doc/biotope RENAME copyright)
install(FILES README.md DESTINATION share/doc/biotope OPTIONAL)
install(DIRECTORY docs examples scenes DESTINATION share/doc/biotope)

# Only the .tar.gz carries these: it is for machines where one cannot install packages.
install(CODE "set(program [[$<TARGET_FILE:biotope>]])" COMPONENT libraries EXCLUDE_FROM_ALL)
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake COMPONENT libraries EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME biotope)
set(CPACK_PACKAGE_FILE_NAME biotope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Biotope authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Artificial life on the GPU")
set(CPACK_PACKAGE_DESCRIPTION
    "Simulates particles, evolving creatures and ecosystems on an NVIDIA GPU or\nthe CPU, with a viewer, films, parameter sweeps and plots.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_COMPONENTS_ALL program libraries)
set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)
set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the program loads or starts only when a command needs it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libegl1, libgl1, libgl1-mesa-dri, fonts-dejavu-core, gnuplot-nox | gnuplot, ffmpeg, libfftw3-single3")
include(CPack)
