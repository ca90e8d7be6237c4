#include "app/window/preferences.hpp"

#include "views/common/icons.hpp"
#include "views/common/text.hpp"
#include "views/common/theme.hpp"
#include "views/model/library.hpp"

#include <QApplication>
#include <QDir>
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

std::vector<Paths> recentTraces() {
    std::vector<Paths> recent = Library::instance().content().recentTraces;
    const auto isGone = [](const std::filesystem::path& path) { return !QFileInfo::exists(fromPath(path)); };
    std::erase_if(recent, [&](const Paths& paths) { return std::any_of(paths.begin(), paths.end(), isGone); });
    return recent;
}

QString describePaths(const Paths& paths) {
    QStringList names;
    const QString home = QDir::homePath() + '/';
    for (const std::filesystem::path& path : paths) {
        const QString name = displayText(path.string());
        names << (name.startsWith(home) ? "~/" + name.mid(home.size()) : name);
    }
    return names.join(" + ");
}

} // namespace weft
