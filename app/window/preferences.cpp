#include "app/window/preferences.hpp"

#include "views/common/icons.hpp"
#include "views/common/theme.hpp"

#include <QApplication>
#include <QSettings>

namespace weft {

namespace {

constexpr auto coloursKey = "window/colours";

const QStringList& schemeNames() {
    static const QStringList names{"desktop", "light", "dark"};
    return names;
}

void applyColours() {
    static const QPalette desktop = QApplication::palette();
    const ColourScheme scheme = colourScheme();
    // Without a desktop theme Qt falls back on a plain grey, which ours improves on.
    const bool desktopHasColours = desktop.color(QPalette::Window) != QColor(0xEFEFEF);
    QApplication::setPalette(scheme == ColourScheme::Dark                           ? darkPalette()
                             : scheme == ColourScheme::Desktop && desktopHasColours ? desktop
                                                                                    : lightPalette());
}

} // namespace

void setUpApplication() {
    QApplication::setOrganizationName("weft");
    QApplication::setApplicationName("weft");
    QApplication::setApplicationDisplayName("Weft");
    QApplication::setDesktopFileName("weft");
    QApplication::setStyle("Fusion");
    QApplication::setWindowIcon(icon("weft"));
    applyColours();
}

ColourScheme colourScheme() {
    return static_cast<ColourScheme>(
        std::max<qsizetype>(0, schemeNames().indexOf(QSettings().value(coloursKey).toString())));
}

void setColourScheme(ColourScheme scheme) {
    QSettings().setValue(coloursKey, schemeNames()[raw(scheme)]);
    applyColours();
}

} // namespace weft
