find_package(Catch2 REQUIRED)
pkg_check_modules(libarchive REQUIRED IMPORTED_TARGET libarchive)

file(GLOB archives CONFIGURE_DEPENDS traces/*.tar.xz)
foreach(archive IN LISTS archives)
  weft_unpack(${archive} ${CMAKE_CURRENT_BINARY_DIR}/traces)
endforeach()
file(GLOB truths traces/*.tsv)
file(COPY ${truths} DESTINATION traces)

# Test code is not worth the optimiser's time.
add_compile_options(-O0)

weft_sources(support_sources support)
add_library(weft_test_support STATIC ${support_sources})
target_link_libraries(weft_test_support PUBLIC weft_core Catch2::Catch2)
target_compile_definitions(weft_test_support PUBLIC WEFT_CATCH_VERSION=${Catch2_VERSION_MAJOR})
set_source_files_properties(support/fixtures.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_TEST_TRACES="${CMAKE_CURRENT_BINARY_DIR}/traces")

weft_sources(core_tests core)
add_executable(weft-core-tests core_main.cpp ${core_tests})
target_link_libraries(weft-core-tests PRIVATE weft_test_support weft_decoding PkgConfig::libarchive)
weft_precompile(weft-core-tests support/catch.hpp)
add_test(NAME core COMMAND weft-core-tests)
add_dependencies(weft_test_support weft-decoder)

add_subdirectory(app)
add_subdirectory(views)
add_subdirectory(screenshots)
add_subdirectory(fuzz)
add_subdirectory(bench)
