# Built on demand, by the script `run`.
find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

add_compile_options(-O2)
add_executable(weft-window-bench EXCLUDE_FROM_ALL window_bench.cpp interactions.cpp)
target_link_libraries(weft-window-bench PRIVATE weft_window Qt6::Test)
add_dependencies(weft-window-bench weft-decoder)

add_executable(weft-serial-bench EXCLUDE_FROM_ALL serial_bench.cpp)
target_link_libraries(weft-serial-bench PRIVATE weft_core)
add_dependencies(weft-serial-bench weft-decoder)
