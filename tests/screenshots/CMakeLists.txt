add_executable(weft-screenshots screenshots.cpp)
target_link_libraries(weft-screenshots PRIVATE weft_window_driver)
add_custom_target(screenshots weft-screenshots WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs/images)
