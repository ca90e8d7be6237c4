# The programs find each other and the demo relative to their own place, so these three folders are fixed.
install(TARGETS weft DESTINATION bin)
install(TARGETS weft-window weft-decoder DESTINATION libexec/weft)
install(DIRECTORY ${WEFT_DATA_DIR} DESTINATION share)

install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION share/doc/weft)
install(DIRECTORY ../docs DESTINATION share/doc/weft)
install(FILES desktop/weft.desktop DESTINATION share/applications)
install(FILES desktop/local.weft.Weft.metainfo.xml DESTINATION share/metainfo)
install(FILES ../resources/icons/weft.svg DESTINATION share/icons/hicolor/scalable/apps)

add_subdirectory(manual)
add_subdirectory(debian)
