set(WEFT_MAINTAINER "The Weft developers <weft@weft.invalid>" CACHE STRING "Who signs for the Debian package")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT ${WEFT_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer for Linux kernel traces")
set(CPACK_PACKAGE_DESCRIPTION
"Weft shows what every thread and CPU did, from minutes down to nanoseconds,
in recordings of LTTng, perf and ftrace. For any wait it can tell whom the
thread waited for, and what kept that one busy.

Its commands list events, states, statistics and latencies as text, JSON or
CSV, and need no display.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these while it runs, so dpkg-shlibdeps cannot see them. Debian 12 has the SVG plugins in the library's package.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, qt6-svg-plugins | libqt6svg6 (<< 6.5)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "linux-perf, tzdata")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "lttng-tools, lttng-modules-dkms, trace-cmd")

# What Debian's policy asks for, and a plain installation has no use for.
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(changelog.in changelog @ONLY)
execute_process(COMMAND gzip -9nf changelog WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
install(FILES copyright ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION share/doc/weft COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES lintian-overrides DESTINATION share/lintian/overrides RENAME weft COMPONENT debian EXCLUDE_FROM_ALL)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Weft;ALL;/" "${PROJECT_BINARY_DIR};Weft;debian;/")

include(CPack)
