#pragma once

#include <QString>

#include <filesystem>
#include <functional>
#include <vector>

class QWidget;

namespace weft {

using Paths = std::vector<std::filesystem::path>;

std::filesystem::path toPath(const QString& name);
QString fromPath(const std::filesystem::path& path);

enum class PathKind : std::uint8_t { Folder, File };

// No dialog runs an event loop of its own, in which its tab could be closed under it.

/// `take` is not called if the dialog is cancelled or `parent` is gone.
void askForPath(QWidget& parent, const QString& title, PathKind kind,
                const std::function<void(const std::filesystem::path&)>& take);

/// Asks where to save, as one of `types`, such as "PNG picture (*.png)". The name gets that type's ending.
void askWhereToSave(QWidget& parent, const QString& title, const QString& name, const QStringList& types,
                    const std::function<void(const QString&)>& take);

} // namespace weft
