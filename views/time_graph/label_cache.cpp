#include "views/time_graph/label_cache.hpp"

#include "views/common/text.hpp"

namespace weft {

const QStaticText* LabelCache::fit(const std::string& text, int width, bool mayShorten) {
    constexpr std::size_t mostEntries = 4000;
    constexpr int widthStep = 12;
    constexpr qsizetype fewestLetters = 4;
    if (entries_.size() > mostEntries)
        entries_.clear();
    const auto [found, isNew] = entries_.try_emplace(text);
    Entry& entry = found->second;
    if (isNew) {
        entry.text = displayText(text);
        entry.width = metrics_.horizontalAdvance(entry.text);
    }
    const bool fits = width >= entry.width;
    if (!fits && !mayShorten)
        return nullptr;
    const int room = fits ? entry.width : width / widthStep * widthStep;
    const auto [form, isNewForm] = entry.forms.try_emplace(room);
    if (isNewForm) {
        const QString shown = fits ? entry.text : metrics_.elidedText(entry.text, Qt::ElideRight, room);
        form->second.setTextFormat(Qt::PlainText);
        if (fits || shown.size() > fewestLetters)
            form->second.setText(shown);
    }
    return form->second.text().isEmpty() ? nullptr : &form->second;
}

} // namespace weft
