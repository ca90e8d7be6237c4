#include "app/window/recent_traces.hpp"

#include "views/common/text.hpp"
#include "views/model/library.hpp"

#include <QDir>

namespace weft {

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
