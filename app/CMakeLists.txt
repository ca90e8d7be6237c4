add_subdirectory(decoder)
