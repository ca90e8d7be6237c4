find_package(absl REQUIRED)
find_package(cereal REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(core_libraries REQUIRED IMPORTED_TARGET liblz4 libxxhash libseccomp)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

weft_sources(sources base store import state index scheduler symbols wording filter search queries analysis export workspace)
add_library(weft_core STATIC ${sources})
# Packing neighbouring fields into vector registers makes the state machine wait for its own stores.
target_compile_options(weft_core PRIVATE -fno-tree-slp-vectorize)
weft_precompile(weft_core)
target_include_directories(weft_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(weft_core
  PUBLIC absl::flat_hash_map absl::flat_hash_set absl::strings absl::time
         cereal::cereal fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE PkgConfig::core_libraries PkgConfig::re2 PkgConfig::libdw)

add_subdirectory(decoder)
