find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

weft_sources(sources .)
add_executable(weft-window-tests ${sources})
target_link_libraries(weft-window-tests PRIVATE weft_window weft_test_support Qt6::Test)
add_dependencies(weft-window-tests weft-decoder)
add_test(NAME window COMMAND weft-window-tests)
