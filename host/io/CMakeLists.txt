find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

biotope_library(biotope_io)
biotope_embed(biotope_io scenes embedded_scenes)
biotope_embed(biotope_io molecules embedded_molecules)
target_link_libraries(biotope_io PUBLIC biotope_sim nlohmann_json::nlohmann_json
                      PRIVATE tomlplusplus::tomlplusplus PkgConfig::zstd PkgConfig::xxhash)
