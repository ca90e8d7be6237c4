#include "app/window/trace_tab.hpp"

#include "views/common/text.hpp"

namespace weft {

QString TraceTab::title() const {
    QStringList names;
    for (const std::filesystem::path& path : model.paths())
        names << displayText(path.filename().string());
    return names.size() > 2 ? QString("%1 + %2 more").arg(names.front()).arg(names.size() - 1) : names.join(" + ");
}

} // namespace weft
