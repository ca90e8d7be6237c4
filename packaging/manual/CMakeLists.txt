weft_sources(sources .)
add_executable(weft-describe ${sources})
target_link_libraries(weft-describe PRIVATE weft_command_line)
# It runs for a moment, once.
target_compile_options(weft-describe PRIVATE -O0)
set_target_properties(weft-describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(OUTPUT weft.1.gz weft.bash _weft weft.fish
  COMMAND weft-describe
  COMMAND gzip -9nf weft.1
  DEPENDS weft-describe)
add_custom_target(weft-manual ALL DEPENDS weft.1.gz)

install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.1.gz DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.bash DESTINATION share/bash-completion/completions RENAME weft)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_weft DESTINATION share/zsh/vendor-completions)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.fish DESTINATION share/fish/vendor_completions.d)
