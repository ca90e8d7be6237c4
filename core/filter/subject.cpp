#include "core/filter/expression.hpp"

#include "core/base/ids.hpp"
#include "core/base/text.hpp"
#include "core/filter/likeness.hpp"
#include "core/state/vocabulary.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace weft {

namespace {

using enum SubjectKind;

constexpr auto spellings = std::to_array<SubjectSpelling>({
    {"name", Name, "event name"},
    {"comm", Comm, "thread name"},
    {"tid", OwnTid, "thread ID"},
    {"pid", Pid, "process ID"},
    {"cpu", Cpu, "CPU number"},
    {"time", Time, "time of the event"},
    {"mode", SubjectKind::Mode, "user, syscall, irq…"},
    {"submode", Submode, "name of the call or handler"},
    {"status", SubjectKind::Status, "running, exiting…"},
    {"ppid", Ppid, "parent's process ID"},
    {"vtid", Vtid, "thread ID in its container"},
    {"pid_ns", PidNamespace, "PID namespace"},
    {"host", Host, "traced machine"},
    {"channel", Channel, "recording channel"},
    {"trace", Trace, "path of the trace"},
    {"event.name", QualifiedName},
    {"event.subname", Subname},
    {"event.time", Time},
    {"event.target_pid", TargetTid},
    {"trace.name", Trace},
    {"channel.name", Channel},
    {"tracefile.name", Channel},
    {"state.pid", OwnTid},
    {"state.ppid", Ppid},
    {"state.cpu", Cpu},
    {"state.process_name", Comm},
    {"state.thread_brand", Brand},
    {"state.execution_mode", SubjectKind::Mode},
    {"state.execution_submode", Submode},
    {"state.process_status", SubjectKind::Status},
    {"state.creation_time", Birth},
    {"state.insertion_time", FirstSeen},
});

constexpr auto lttvWords = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"user_mode", "user"},
    {"mode_unknown", "unknown"},
    {"unnamed", "unknown"},
    {"run", "running"},
    {"wait_cpu", "runnable"},
    {"wait_fork", "forked"},
    {"wait", "sleeping"},
    {"wait", "blocked"},
    {"exit", "exiting"},
    {"dead", "zombie"},
});

std::string lowerCase(std::string_view word) {
    return absl::AsciiStrToLower(std::string(word));
}

} // namespace

std::span<const SubjectSpelling> subjectSpellings() {
    return spellings;
}

SubjectType typeOf(SubjectKind kind) {
    switch (kind) {
    case Cpu:
    case OwnTid:
    case Pid:
    case Ppid:
    case Vtid:
    case PidNamespace:
    case TargetTid: return SubjectType::Integer;
    case Time:
    case Birth:
    case FirstSeen: return SubjectType::Time;
    case Field: return SubjectType::Any;
    default: return SubjectType::Text;
    }
}

std::optional<Subject> findSubject(std::string_view word) {
    const std::string lower = lowerCase(word);
    if (lower.starts_with("fields.") || lower.starts_with("field."))
        return Subject{Field, std::string(word.substr(word.find('.') + 1))};
    // LTTV puts the channel and the event before the field's name.
    if (lower.starts_with("event.field."))
        return Subject{Field, std::string(word.substr(word.rfind('.') + 1))};
    const auto* const found = std::ranges::find(spellings, lower, &SubjectSpelling::word);
    return found == spellings.end() ? std::nullopt : std::optional(Subject{found->kind});
}

std::string spellingOf(const Subject& subject) {
    if (subject.kind == Field)
        return fieldSubject(subject.field);
    return std::string(std::ranges::find(spellings, subject.kind, &SubjectSpelling::kind)->word);
}

std::optional<Subject> takeSubject(const std::vector<Token>& tokens, std::size_t& next) {
    const Token& word = tokens[next];
    std::optional<Subject> subject = word.kind == Token::Kind::Word ? findSubject(word.text) : std::nullopt;
    if (!subject)
        return std::nullopt;
    if (subject->kind == Field && subject->field.empty()) {
        const Token& name = tokens[next + 1];
        if (name.kind != Token::Kind::Quoted || name.unfinished || name.place.offset != word.end())
            return std::nullopt;
        subject->field = unescaped(name);
        ++next;
    }
    ++next;
    return subject;
}

Subject parseSubject(std::string_view text) {
    const std::vector<Token> tokens = tokenize(text);
    std::size_t next = 0;
    const std::optional<Subject> subject = tokens.size() > 1 ? takeSubject(tokens, next) : std::nullopt;
    if (!subject || next + 1 != tokens.size())
        throw FilterError(explainUnknownSubject(text), {0, text.size()});
    return *subject;
}

std::vector<std::string_view> vocabularyOf(SubjectKind kind) {
    std::vector<std::string_view> words;
    for (std::size_t index = 0; kind == SubjectKind::Mode && index <= raw(weft::Mode::SoftIrq); ++index)
        words.push_back(nameOf(idAt<weft::Mode>(index)));
    for (std::size_t index = 0; kind == SubjectKind::Status && index <= raw(weft::Status::Zombie); ++index)
        words.push_back(nameOf(idAt<weft::Status>(index)));
    return words;
}

std::vector<std::string> wordsMeant(SubjectKind kind, std::string_view word) {
    const std::string lower = lowerCase(word);
    std::vector<std::string> meant;
    for (const std::string_view known : vocabularyOf(kind))
        if (known == lower || std::ranges::count(lttvWords, std::pair(std::string_view(lower), known)) > 0)
            meant.emplace_back(known);
    return meant;
}

std::string explainUnknownSubject(std::string_view word) {
    const std::string lower = lowerCase(word);
    const std::string shown = printable(word);
    if (lower == "event.tsc")
        return "\"event.tsc\" cannot be tested, since cycle counts are not kept. Use time.";
    if (lower == "event.category")
        return "\"event.category\" cannot be tested, since events have no category. Use name or channel.";
    if (const auto subject = findSubject(word); subject && subject->kind == Field)
        return fmt::format("The name of a field is missing after \"{}\".", shown);
    if (Number::parse(word))
        return fmt::format("\"{0}\" is not a subject. The subject comes first, as in tid > {0}.", shown);

    std::array<std::string_view, spellings.size()> words;
    std::ranges::transform(spellings, words.begin(), &SubjectSpelling::word);
    if (const auto meant = mistypedWord(word, words))
        return fmt::format("\"{}\" is not a subject. Did you mean {}?", shown, *meant);
    return fmt::format("\"{}\" is not a subject. Write name, comm, tid, cpu, time, or {} for a field.", shown,
                       fieldSubject(word));
}

} // namespace weft
