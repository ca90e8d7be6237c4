#include "core/queries/completion.hpp"

#include "core/base/text.hpp"
#include "core/filter/expression.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>
#include <set>

namespace weft {

namespace {

using Kind = Token::Kind;
using Choices = std::vector<Completion>;

void addEventNames(Choices& choices, const TraceSummary& trace) {
    for (const EventTypeSummary& type : trace.eventTypes)
        choices.push_back({filterValue(type.name), formatCount(type.count) + (type.count == 1 ? " event" : " events")});
}

Choices subjects(const TraceSummary& trace, std::string_view typed) {
    Choices choices;
    for (const SubjectSpelling& spelling : subjectSpellings())
        if (!spelling.meaning.empty() || typed.find('.') != std::string_view::npos)
            choices.push_back({std::string(spelling.word), std::string(spelling.meaning)});
    std::map<std::string_view, std::vector<std::string_view>> typesByField;
    for (const EventTypeSummary& type : trace.eventTypes)
        for (const std::string& field : type.fields)
            typesByField[field].push_back(type.name);
    for (const auto& [field, types] : typesByField)
        choices.push_back({fieldSubject(field),
                           types.size() == 1 ? printable(types.front()) : formatCount(types.size()) + " event types"});
    // As plain text.
    if (!typed.empty())
        addEventNames(choices, trace);
    return choices;
}

Choices relations(SubjectType type) {
    Choices choices{{"==", "is"}, {"!=", "is not"}, {"in (", "is one of"}};
    if (type != SubjectType::Text)
        choices.insert(choices.end(),
                       {{"<", "is below"}, {"<=", "is at most"}, {">", "is above"}, {">=", "is at least"}});
    if (type == SubjectType::Text || type == SubjectType::Any)
        choices.push_back({"~", "matches a regular expression"});
    return choices;
}

Choices values(SubjectKind kind, const TraceSummary& trace) {
    Choices choices;
    if (kind == SubjectKind::Name || kind == SubjectKind::QualifiedName)
        addEventNames(choices, trace);
    std::set<std::string_view> words;
    std::set<std::uint32_t> cpus;
    for (const std::string_view word : vocabularyOf(kind))
        words.insert(word);
    for (const TraceProperties& part : trace.traces) {
        if (kind == SubjectKind::Host || kind == SubjectKind::Trace)
            words.insert(kind == SubjectKind::Host ? part.host : part.path);
        for (const StreamSummary& stream : part.streams) {
            if (kind == SubjectKind::Channel)
                words.insert(stream.channel);
            if (kind == SubjectKind::Cpu && stream.cpu)
                cpus.insert(*stream.cpu);
        }
    }
    words.erase("");
    for (const std::string_view word : words)
        choices.push_back({filterValue(word)});
    for (const std::uint32_t cpu : cpus)
        choices.push_back({std::to_string(cpu)});
    return choices;
}

/// What can follow the first `count` tokens.
Choices choicesAfter(const std::vector<Token>& tokens, std::size_t count, std::string_view typed,
                     const TraceSummary& trace) {
    enum class Wanted : std::uint8_t { Subject, Relation, Value, List, Listed, Comma, Logic };
    Wanted wanted = Wanted::Subject;
    SubjectKind subject = SubjectKind::Field;
    for (std::size_t next = 0; next < count;) {
        if (const auto found = wanted == Wanted::Subject ? takeSubject(tokens, next) : std::nullopt) {
            subject = found->kind;
            wanted = Wanted::Relation;
            continue;
        }
        const Token& token = tokens[next++];
        if (token.canBeValue() && (wanted == Wanted::Value || wanted == Wanted::Listed)) {
            wanted = wanted == Wanted::Value ? Wanted::Logic : Wanted::Comma;
            continue;
        }
        switch (token.kind) {
        case Kind::Relation: wanted = wanted == Wanted::Relation ? Wanted::Value : Wanted::Logic; break;
        case Kind::In: wanted = wanted == Wanted::Relation ? Wanted::List : Wanted::Logic; break;
        case Kind::Open: wanted = wanted == Wanted::List ? Wanted::Listed : Wanted::Subject; break;
        case Kind::Comma: wanted = Wanted::Listed; break;
        case Kind::Not: break;
        case Kind::And:
        case Kind::Or:
        case Kind::Xor: wanted = Wanted::Subject; break;
        default: wanted = Wanted::Logic;
        }
    }
    switch (wanted) {
    case Wanted::Subject: return subjects(trace, typed);
    case Wanted::Relation: return relations(typeOf(subject));
    case Wanted::Value:
    case Wanted::Listed: return values(subject, trace);
    case Wanted::Logic: return {{"&&", "and"}, {"||", "or"}};
    default: return {};
    }
}

} // namespace

Completions completeFilter(std::string_view text, std::size_t cursor, const TraceSummary& trace) {
    cursor = std::min(cursor, text.size());
    Completions completions{.place = {cursor, 0}};
    if (text.size() > Filter::maxLength)
        return completions;

    const std::vector<Token> tokens = tokenize(text);
    const auto isBehind = [&](const Token& token) {
        return token.kind != Kind::End && (token.end() < cursor || (token.end() == cursor && !token.canBeValue()));
    };
    const auto current = std::ranges::find_if_not(tokens, isBehind);
    std::string typed;
    if (current->canBeValue() && current->place.offset < cursor) {
        completions.place = current->place;
        const auto begin = static_cast<std::size_t>(current->text.data() - text.data());
        typed = absl::AsciiStrToLower(std::string(current->text.substr(0, cursor - std::min(begin, cursor))));
    }

    Choices containing;
    for (Completion& choice : choicesAfter(tokens, static_cast<std::size_t>(current - tokens.begin()), typed, trace)) {
        const std::size_t found = absl::AsciiStrToLower(choice.text).find(typed);
        if (found == 0 || (found == 1 && choice.text.front() == '"'))
            completions.choices.push_back(std::move(choice));
        else if (found != std::string::npos)
            containing.push_back(std::move(choice));
    }
    completions.choices.insert(completions.choices.end(), containing.begin(), containing.end());
    return completions;
}

} // namespace weft
