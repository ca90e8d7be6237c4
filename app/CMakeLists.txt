add_subdirectory(command_line)
add_subdirectory(decoder)
add_subdirectory(cli)
add_subdirectory(window)
