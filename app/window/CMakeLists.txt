weft_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(weft_window STATIC ${sources})
set_target_properties(weft_window PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_link_libraries(weft_window PUBLIC weft_views weft_command_line)
weft_precompile(weft_window ${WEFT_QT_HEADERS})

add_executable(weft-window main.cpp)
set_target_properties(weft-window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_LIBEXEC_DIR})
target_link_libraries(weft-window PRIVATE weft_window)
add_dependencies(weft-window weft-decoder)

weft_unpack(${PROJECT_SOURCE_DIR}/resources/demo.tar.xz ${WEFT_DATA_DIR})
