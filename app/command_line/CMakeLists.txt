find_package(CLI11 REQUIRED)

if(babeltrace_VERSION VERSION_GREATER_EQUAL 2.1)
  set(ctf_versions "reads CTF 1.8 and 2")
else()
  set(ctf_versions "reads CTF 1.8, but not CTF 2")
endif()
# Asking the libraries themselves would mean loading them.
configure_file(version.cpp.in version.cpp @ONLY)

add_library(weft_command_line STATIC command_line.cpp ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
target_link_libraries(weft_command_line PUBLIC weft_core CLI11::CLI11)
