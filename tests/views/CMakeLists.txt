find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

add_library(weft_window_driver STATIC driver.cpp main.cpp)
target_link_libraries(weft_window_driver PUBLIC weft_window weft_test_support Qt6::Test)

weft_sources(sources .)
list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
add_executable(weft-window-tests ${sources})
target_link_libraries(weft-window-tests PRIVATE weft_window_driver)
weft_precompile(weft-window-tests ../support/catch.hpp ${WEFT_QT_HEADERS} <QTest>)
add_test(NAME window COMMAND weft-window-tests)
