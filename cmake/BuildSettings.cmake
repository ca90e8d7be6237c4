set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# The build tree has the layout of an installation, so the programs find each other in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(WEFT_LIBEXEC_DIR ${PROJECT_BINARY_DIR}/libexec/weft)
set(WEFT_DATA_DIR ${PROJECT_BINARY_DIR}/share/weft)

# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers -fno-semantic-interposition)

option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
if(WEFT_WERROR)
  add_compile_options(-Werror)
endif()

set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")
if(WEFT_SANITIZE)
  add_compile_options(-O1 -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

option(WEFT_FUZZ "Build the libFuzzer targets in tests/fuzz; needs Clang" OFF)
if(WEFT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_program(WEFT_MOLD mold)
if(WEFT_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)

# Sets `variable` to the C++ files under the given folders of the current source folder.
function(weft_sources variable)
  set(patterns)
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.hpp)
  endforeach()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Parses once for `target` the libraries' headers that nearly every file needs, and any further ones that are given.
# Files still include what they use: the linter reads them without this.
function(weft_precompile target)
  target_precompile_headers(${target} PRIVATE
    <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h> <absl/container/inlined_vector.h> <fmt/format.h>
    <algorithm> <chrono> <deque> <filesystem> <functional> <map> <memory> <optional> <span> <stop_token> <string>
    <variant> <vector> ${ARGN})
endfunction()
set(WEFT_QT_HEADERS <QAction> <QApplication> <QBoxLayout> <QLabel> <QMenu> <QMouseEvent> <QPainter> <QTimer> <QWidget>)

# Unpacks the trace NAME.tar.xz to `folder`/NAME when the project is configured.
function(weft_unpack archive folder)
  cmake_path(GET archive FILENAME name)
  string(REPLACE ".tar.xz" "" name ${name})
  if(NOT EXISTS ${folder}/${name})
    file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${folder})
  endif()
endfunction()
