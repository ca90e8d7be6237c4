weft_sources(sources .)
add_executable(weft-command-tests ../core_main.cpp ${sources})
target_link_libraries(weft-command-tests PRIVATE weft_test_support)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS WEFT_PROGRAM="$<TARGET_FILE:weft>")
set_source_files_properties(installation_test.cpp PROPERTIES
  COMPILE_DEFINITIONS "WEFT_CMAKE=\"${CMAKE_COMMAND}\";WEFT_BUILD=\"${PROJECT_BINARY_DIR}\"")
add_dependencies(weft-command-tests weft weft-manual)
add_test(NAME commands COMMAND weft-command-tests)
