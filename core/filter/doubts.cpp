#include "core/filter/doubts.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/filter/evaluator.hpp"
#include "core/filter/likeness.hpp"
#include "core/filter/slips.hpp"

#include <fmt/core.h>

#include <charconv>
#include <set>

namespace weft {

namespace {

using Kind = Expression::Kind;
/// An event of each of some types, of which only Knowledge::Type is filled in.
using Types = std::vector<Event>;
using Words = std::set<std::string, std::less<>>;

Types typesOf(const Index& index, bool occurring) {
    Types types;
    const auto streams = index.store.streams();
    for (std::size_t stream = 0; stream < streams.size(); ++stream) {
        if (stream > 0 && streams[stream].trace == streams[stream - 1].trace)
            continue;
        for (std::size_t number = 0; number < streams[stream].trace->description.types.size(); ++number) {
            Event event;
            event.stream = idAt<StreamId>(stream);
            event.type = idAt<TypeId>(streams[stream].firstType + number);
            if ((index.tables.typeCounts[raw(event.type)] > 0) == occurring)
                types.push_back(event);
        }
    }
    return types;
}

std::optional<std::string> similarTo(std::string_view word, const Words& known) {
    const std::vector<std::string_view> candidates(known.begin(), known.end());
    const auto found = similarWord(word, candidates);
    return found ? std::optional<std::string>(*found) : std::nullopt;
}

/// Empty if nothing comes to mind.
std::string suggestion(const Subject& subject, std::string_view value, const Words& known) {
    if (value.find('*') != std::string_view::npos)
        return fmt::format(" For a pattern, write {} ~ and a regular expression.", spellingOf(subject));
    const auto meant = similarTo(value, known);
    return meant ? fmt::format(" Did you mean {}?", filterValue(*meant)) : "";
}

/// What it is called in a sentence, if an event's type alone tells the subject.
std::string_view nounForType(SubjectKind kind) {
    switch (kind) {
    case SubjectKind::Name:
    case SubjectKind::QualifiedName:
    case SubjectKind::Subname: return "event";
    case SubjectKind::Host: return "event of a host";
    case SubjectKind::Channel: return "event of a channel";
    case SubjectKind::Trace: return "event of a trace";
    default: return {};
    }
}

/// The test that asks for one of the values of `test`, or for its pattern.
Expression askingFor(const Expression& test, std::size_t value) {
    if (test.pattern)
        return {
            .subject = test.subject, .relation = Relation::Matches, .pattern = test.pattern, .literal = test.literal};
    return {.subject = test.subject, .values = {test.values[value]}};
}

class Examiner {
public:
    explicit Examiner(const Index& index) : index_(index), occurring_(typesOf(index, true)) {}

    std::vector<FilterDoubt> examine(const Expression& root) {
        examine(root, occurring_);
        std::ranges::stable_sort(doubts_, {}, [](const FilterDoubt& doubt) { return doubt.place.offset; });
        return std::move(doubts_);
    }

    std::optional<std::string> lackOf(const Subject& field) const { return lackOf(field, occurring_); }

private:
    /// `types` are those that the tests around it leave.
    void examine(const Expression& expression, Types types) {
        if (expression.kind == Kind::Test)
            return examineTest(expression, types);
        const Expression* earlier = nullptr;
        for (const Expression& operand : expression.operands) {
            if (operand.kind == Kind::PlainText && operand.isBare)
                examineText(operand, earlier, expression);
            if (operand.kind != Kind::Test)
                continue;
            earlier = &operand;
            if (expression.kind == Kind::And && !nounForType(operand.subject.kind).empty())
                if (Types left = passing(operand, types); !left.empty())
                    types = std::move(left);
        }
        for (const Expression& operand : expression.operands)
            examine(operand, types);
    }

    void examineText(const Expression& text, const Expression* earlier, const Expression& chain) {
        const auto isTestOrField = [&](const Expression& operand) {
            return operand.kind == Kind::Test ||
                   (operand.kind == Kind::PlainText && haveField(occurring_, {SubjectKind::Field, operand.literal}));
        };
        const std::string start = fmt::format("{} is searched for as text", printable(text.literal));
        if (earlier && earlier->relation == (chain.kind == Kind::And ? Relation::Unequal : Relation::Equal) &&
            typeOf(earlier->subject.kind) >= SubjectType::Text && vocabularyOf(earlier->subject.kind).empty() &&
            !Number::parse(earlier->values.front()))
            doubts_.push_back({fmt::format("{}. {} to compare it, or put it in quotes.", start,
                                           adviseList(*earlier, filterValue(text.literal))),
                               text.place});
        else if (Number::parse(text.literal) && std::ranges::any_of(chain.operands, isTestOrField))
            doubts_.push_back({fmt::format("{}, never in numbers. Write a test such as tid == {}, or put it in quotes.",
                                           start, text.literal),
                               text.place});
    }

    void examineTest(const Expression& test, const Types& types) {
        const SubjectKind kind = test.subject.kind;
        if (const auto lack = kind == SubjectKind::Field ? lackOf(test.subject, types) : std::nullopt)
            return doubts_.push_back({*lack, test.place});
        for (std::size_t value = 0; value < test.valuePlaces.size(); ++value) {
            std::optional<FilterDoubt> doubt;
            if (!nounForType(kind).empty())
                doubt = aboutType(askingFor(test, value));
            else if (kind == SubjectKind::Comm)
                doubt = aboutThreadName(askingFor(test, value));
            else if (kind == SubjectKind::Field && !test.pattern)
                doubt = aboutFieldValue(test, test.values[value], types);
            else if (kind == SubjectKind::Time)
                if (const auto outside = explainOutside(test.values[value], index_.range))
                    doubt = {*outside};
            if (doubt)
                doubts_.push_back({doubt->message, test.valuePlaces[value], doubt->isFault});
        }
    }

    Types passing(const Expression& test, Types types) const {
        Evaluator judge{Filter(test)};
        std::erase_if(types,
                      [&](const Event& type) { return judge.evaluate(index_, type, Knowledge::Type) == Verdict::No; });
        return types;
    }

    std::optional<FilterDoubt> aboutType(const Expression& test) const {
        if (!passing(test, occurring_).empty())
            return std::nullopt;
        const std::string_view noun = nounForType(test.subject.kind);
        if (test.pattern)
            return {{fmt::format("The trace has no {} whose name matches this.", noun)}};
        const std::string& value = test.values.front();
        const bool isDeclared = !passing(test, typesOf(index_, false)).empty();
        Words known;
        for (const Event& type : occurring_) {
            const SubjectValue name = BoundSubject(index_, test.subject, type.type).read(index_, type);
            if (const auto* text = std::get_if<std::string_view>(&name)) {
                known.emplace(*text);
                known.emplace(noun == "event" ? withoutProvider(*text) : *text);
            }
        }
        std::string advice = suggestion(test.subject, value, known);
        if (advice.empty() && noun == "event")
            advice = suggestNumberedCall(value);
        return {{fmt::format("The trace has no {} named {}{}.{}", noun, filterValue(value),
                             isDeclared ? ": it is declared, but none was recorded" : "", advice)}};
    }

    /// Some tracers have an event for each system call, and others one for all. Empty unless `name` ends in a call's.
    std::string suggestNumberedCall(const std::string& name) const {
        for (const Event& type : occurring_) {
            const Binding& binding = index_.bindings.of(type.type);
            if (binding.meaning != Meaning::CallEntry || !binding.has(Role::Number))
                continue;
            const std::size_t field = binding.field(Role::Number);
            std::string longest;
            for (const EnumLabel& call : namedValues(index_, type.stream, type.type, field))
                if (('_' + name).ends_with('_' + call.name) && call.name.size() > longest.size())
                    longest = call.name;
            if (!longest.empty())
                return fmt::format(" For the system call, write {} == {}.",
                                   fieldSubject(index_.store.type(type.type).fields[field].name), longest);
        }
        return {};
    }

    std::optional<FilterDoubt> aboutThreadName(const Expression& test) const {
        Comparison comparison(test, index_.range);
        comparison.expectThreadNames();
        Words known;
        for (const ThreadRecord& thread : index_.tables.threads.records()) {
            for (const auto& [since, name] : thread.names) {
                if (comparison.accepts(index_.names.text(name)))
                    return std::nullopt;
                known.emplace(index_.names.text(name));
            }
        }
        if (test.pattern)
            return {{"The trace has no thread whose name matches this."}};
        return {{fmt::format("The trace has no thread named {}.{}", filterValue(test.values.front()),
                             suggestion(test.subject, test.values.front(), known))}};
    }

    bool haveField(const Types& types, const Subject& field) const {
        return std::ranges::any_of(
            types, [&](const Event& type) { return BoundSubject(index_, field, type.type).field().has_value(); });
    }

    std::optional<std::string> lackOf(const Subject& field, const Types& types) const {
        if (haveField(types, field))
            return std::nullopt;
        const std::string name = filterValue(field.field);
        std::string sentence = fmt::format("No event of the trace has a field {}.", name);
        if (haveField(occurring_, field))
            sentence = fmt::format("The events that the filter names have no field {}.", name);
        else if (haveField(typesOf(index_, false), field))
            sentence =
                fmt::format("No event of the trace has a field {}: some are declared, but none was recorded.", name);

        Words known;
        for (const Event& type : types)
            for (const FieldType& other : index_.store.type(type.type).fields)
                known.insert(other.name);
        if (const auto subject = findSubject(field.field); subject && subject->kind != SubjectKind::Field)
            return fmt::format("{} Did you mean {}, without \"fields.\"?", sentence, name);
        const auto meant = similarTo(field.field, known);
        return meant ? fmt::format("{} Did you mean {}?", sentence, fieldSubject(*meant)) : sentence;
    }

    /// A field that only holds numbers never equals a word, unless that is the name of one.
    std::optional<FilterDoubt> aboutFieldValue(const Expression& test, const std::string& value,
                                               const Types& types) const {
        const bool seemsOctal =
            value.size() > 2 && value[0] == '0' && value.find_first_not_of("01234567") == std::string::npos;
        if (Number::parse(value) && !seemsOctal)
            return std::nullopt;
        const bool isEquality = test.relation <= Relation::Unequal;
        Words known;
        for (const Event& type : types) {
            const auto field = BoundSubject(index_, test.subject, type.type).field();
            if (!field)
                continue;
            const FieldKind kind = index_.store.type(type.type).fields[*field].kind;
            const Naming naming = namingOf(index_, type.type, *field);
            if (kind == FieldKind::Text || kind == FieldKind::Json ||
                (naming == Naming::File && isEquality && !looksNumeric(value)))
                return std::nullopt;
            for (EnumLabel& label : namedValues(index_, type.stream, type.type, *field)) {
                if (isEquality && spellsName(value, label.name, naming))
                    return std::nullopt;
                known.insert(std::move(label.name));
            }
        }
        if (std::uint64_t octal = 0; seemsOctal) {
            std::from_chars(value.data(), value.data() + value.size(), octal, 8);
            return {{fmt::format("{} is read as a decimal number. For the octal one, write {}.", value, octal)}};
        }
        const std::string subject = spellingOf(test.subject);
        if (!isEquality || looksNumeric(value))
            return {{.message = fmt::format("{} holds numbers. {}", subject, explainNoNumber(value)), .isFault = true}};
        return {
            {fmt::format("{} holds numbers, and none of them is named {} in this trace.{}", subject, filterValue(value),
                         known.empty() ? " Write the number." : suggestion(test.subject, value, known))}};
    }

    const Index& index_;
    Types occurring_;
    std::vector<FilterDoubt> doubts_;
};

} // namespace

std::vector<FilterDoubt> doubtsAbout(const Index& index, const Filter& filter) {
    if (filter.matchesAll() || index.events == 0)
        return {};
    return Examiner(index).examine(*filter.root());
}

std::vector<std::string> doubtsAbout(const Index& index, std::span<const Subject> subjects) {
    const Examiner examiner(index);
    std::vector<std::string> sentences;
    for (const Subject& subject : subjects)
        if (const auto lack = subject.kind == SubjectKind::Field ? examiner.lackOf(subject) : std::nullopt)
            sentences.push_back(*lack);
    return sentences;
}

} // namespace weft
