#pragma once

#include <QFont>
#include <QFontMetrics>
#include <QStaticText>

#include <string>
#include <unordered_map>

namespace weft {

/// Lays out each label once. Shaping the labels of a screen anew would take longer than a frame.
class LabelCache {
public:
    explicit LabelCache(const QFont& font) : font_(font), metrics_(font) {}

    const QFont& font() const { return font_; }
    int height() const { return metrics_.height(); }

    /// `text`, shortened to fit `width`. Null if too little of it would be left. Valid until the next call.
    const QStaticText* fit(const std::string& text, int width, bool mayShorten);

private:
    struct Entry {
        QString text;
        int width = 0;
        /// By the width that they fit in.
        std::unordered_map<int, QStaticText> forms;
    };

    QFont font_;
    QFontMetrics metrics_;
    std::unordered_map<std::string, Entry> entries_;
};

} // namespace weft
