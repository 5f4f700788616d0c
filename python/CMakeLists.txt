find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NB_SUPPRESS_WARNINGS arrays.cpp module.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(_core PRIVATE BIOTOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE biotope::biotope)

# A wheel is an installed copy, with the package's folder as its prefix.
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/lib"
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/biotope)
install(TARGETS _core LIBRARY DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)

# The same package in the build's folder, for the tests.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/biotope/bin ${CMAKE_CURRENT_BINARY_DIR}/biotope/gym)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/biotope ${CMAKE_CURRENT_BINARY_DIR}/biotope/bin/biotope SYMBOLIC)
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS biotope/*.py biotope/gym/*.py)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${CMAKE_CURRENT_BINARY_DIR}/${file} SYMBOLIC)
endforeach()
