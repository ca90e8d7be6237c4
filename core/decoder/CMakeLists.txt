# What runs in the decoder process only.
pkg_check_modules(babeltrace REQUIRED IMPORTED_TARGET babeltrace2)
pkg_check_modules(decoding_libraries REQUIRED IMPORTED_TARGET libarchive libtracecmd libtraceevent)

weft_sources(sources .)
add_library(weft_decoding STATIC ${sources})
target_link_libraries(weft_decoding PUBLIC weft_core PRIVATE PkgConfig::babeltrace PkgConfig::decoding_libraries PkgConfig::re2)
weft_precompile(weft_decoding)
# The library is called some ten times for each event.
target_compile_options(weft_decoding PRIVATE -fno-plt)
if(babeltrace_VERSION VERSION_GREATER_EQUAL 2.1)
  target_compile_definitions(weft_decoding PUBLIC WEFT_READS_CTF2)
endif()
