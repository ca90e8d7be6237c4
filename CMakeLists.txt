cmake_minimum_required(VERSION 3.25)

find_program(WEFT_CCACHE ccache)
if(WEFT_CCACHE)
  # Without this, ccache keeps nothing that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${WEFT_CCACHE})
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
