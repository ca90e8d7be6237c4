# Each NAME_fuzz.cpp becomes the libFuzzer program fuzz-NAME. README.md says how to run them.
file(GLOB sources CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  string(REGEX REPLACE "(.*)_fuzz" "fuzz-\\1" target ${name})
  if(WEFT_FUZZ)
    add_executable(${target} ${source})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    # Never built, but it tells clang-tidy how the file is compiled.
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  target_link_libraries(${target} PRIVATE weft_decoding)
endforeach()
