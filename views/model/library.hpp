#pragma once

#include "core/workspace/user_library.hpp"

#include <QObject>

namespace weft {

/// The saved filters, templates and recent traces, which all tabs share.
class Library : public QObject {
    Q_OBJECT

public:
    static Library& instance();

    const UserLibrary::Content& content() const { return library_.content(); }
    /// Takes in what other windows have saved.
    void reload();
    void change(const std::function<void(UserLibrary&)>& change);
    /// The display template for an event type, or null.
    const std::string* templateFor(const std::string& eventName) const;

Q_SIGNALS:
    void changed();
    /// The file could not be read or written.
    void problem(const QString& sentence);

private:
    UserLibrary library_;
};

} // namespace weft
