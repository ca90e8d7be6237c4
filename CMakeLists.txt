cmake_minimum_required(VERSION 3.25)

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

project(Weft VERSION 0.1.0 DESCRIPTION "A viewer for Linux kernel traces" LANGUAGES CXX)

include(cmake/BuildSettings.cmake)
include(CTest)
find_package(PkgConfig REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Charts)

add_subdirectory(core)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(packaging)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
