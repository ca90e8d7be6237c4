#pragma once

#include "core/base/time.hpp"

#include <QString>

#include <string_view>

namespace weft {

/// Text from a trace or the core as one line without control characters.
QString displayText(std::string_view text);

/// The same for rich text, where it must not become markup.
QString htmlText(std::string_view text);

/// For menus, tabs and buttons, where `&` would mark a shortcut.
QString menuText(QString text);

/// A tooltip that shows `text` as it is. Qt would guess whether it is markup.
QString plainTooltip(const QString& text);

QString durationText(Duration duration);
QString countText(std::uint64_t count);

/// "1 event", "2,500 events"
QString countText(std::uint64_t count, const char* one, const char* many);

/// "gzip (212)"
QString threadTitle(std::string_view name, std::int32_t tid);

} // namespace weft
