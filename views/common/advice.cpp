#include "views/common/advice.hpp"

#include "views/common/text.hpp"

#include <QStringList>

namespace weft {

QString commandHtml(std::string_view command) {
    return "<span style='font-family:monospace'>" + htmlText(command) + "</span>";
}

QString recordingAdviceHtml(const TraceSummary& summary, std::initializer_list<Topic> topics) {
    QStringList subjects;
    QStringList commands;
    for (const Topic topic : topics) {
        if (summary.recorded[raw(topic)])
            continue;
        const RecordingAdvice advice = recordingAdvice(topic);
        subjects << htmlText(advice.subject);
        commands << commandHtml(advice.command);
    }
    if (subjects.isEmpty())
        return {};
    const QString last = subjects.takeLast();
    return "This trace has no " + (subjects.isEmpty() ? last : subjects.join(", ") + " or " + last) +
           ". To record them:<br>" + commands.join("<br>");
}

} // namespace weft
