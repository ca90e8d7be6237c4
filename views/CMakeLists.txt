weft_sources(sources .)
add_library(weft_views STATIC ${sources})
set_target_properties(weft_views PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
target_link_libraries(weft_views PUBLIC weft_core Qt6::Widgets Qt6::Charts PRIVATE Qt6::Svg)
target_compile_definitions(weft_views PUBLIC QT_NO_KEYWORDS)
weft_precompile(weft_views ${WEFT_QT_HEADERS})

file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(weft_views icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
