# Without Qt and libbabeltrace2, whose loading alone would take longer than most commands.
weft_sources(sources .)
add_executable(weft ${sources})
target_link_libraries(weft PRIVATE weft_command_line)
weft_precompile(weft <nlohmann/json.hpp>)
add_dependencies(weft weft-decoder weft-window)
