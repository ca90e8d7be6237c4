find_package(CLI11 REQUIRED)

add_library(weft_launch_options STATIC command_line.cpp)
target_link_libraries(weft_launch_options PUBLIC weft_core PRIVATE CLI11::CLI11)
target_compile_definitions(weft_launch_options PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

add_subdirectory(decoder)
add_subdirectory(cli)
add_subdirectory(window)
