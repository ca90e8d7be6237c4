#include "views/model/library.hpp"

#include "views/common/text.hpp"

namespace weft {

Library& Library::instance() {
    static Library library;
    return library;
}

void Library::reload() {
    library_.reload();
    if (!library_.problem().empty())
        Q_EMIT problem(displayText(library_.problem()));
    Q_EMIT changed();
}

void Library::change(const std::function<void(UserLibrary&)>& change) {
    try {
        change(library_);
    } catch (const SaveError& error) {
        Q_EMIT problem(displayText(error.what()));
    }
    Q_EMIT changed();
}

const std::string* Library::templateFor(const std::string& eventName) const {
    const auto found = content().templates.find(eventName);
    return found == content().templates.end() ? nullptr : &found->second;
}

} // namespace weft
