#include "views/common/text.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"

#include <algorithm>

namespace weft {

QString displayText(std::string_view text) {
    QString line = QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
    // Text that the core has already escaped must not be escaped twice.
    const auto isUnsafe = [](QChar c) {
        return c.category() == QChar::Other_Control || c.category() == QChar::Other_Format ||
               c == QChar::ReplacementCharacter;
    };
    return std::any_of(line.cbegin(), line.cend(), isUnsafe) ? QString::fromStdString(printable(text)) : line;
}

QString htmlText(std::string_view text) {
    return displayText(text).toHtmlEscaped();
}

QString menuText(QString text) {
    constexpr qsizetype longest = 70;
    if (text.size() > longest)
        text = text.left(longest / 2) + "…" + text.right(longest / 2);
    return text.replace('&', "&&");
}

QString plainTooltip(const QString& text) {
    return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

QString durationText(Duration duration) {
    return QString::fromStdString(formatDuration(duration));
}

QString countText(std::uint64_t count) {
    return QString::fromStdString(formatCount(count));
}

QString countText(std::uint64_t count, const char* one, const char* many) {
    return countText(count) + ' ' + (count == 1 ? one : many);
}

QString threadTitle(std::string_view name, std::int32_t tid) {
    return name.empty() ? QString("Thread %1").arg(tid) : displayText(name) + QString(" (%1)").arg(tid);
}

} // namespace weft
