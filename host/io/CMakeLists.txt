find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

biotope_library(biotope_io)
target_include_directories(biotope_io SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
biotope_embed(biotope_io scenes embedded_scenes)
biotope_embed(biotope_io molecules embedded_molecules)
target_link_libraries(biotope_io PUBLIC biotope_sim nlohmann_json::nlohmann_json
                      PRIVATE tomlplusplus::tomlplusplus PkgConfig::zstd PkgConfig::xxhash)
