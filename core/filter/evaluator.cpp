#include "core/filter/evaluator.hpp"

#include "core/state/bindings/bound_event.hpp"

#include <nlohmann/json.hpp>

namespace weft {

namespace {

Verdict verdictOf(bool holds) {
    return holds ? Verdict::Yes : Verdict::No;
}

Verdict opposite(Verdict verdict) {
    return verdict == Verdict::Maybe ? verdict : verdictOf(verdict == Verdict::No);
}

/// Whether one of the strings in an array or structure is accepted.
bool holdsText(std::string_view json, Comparison& comparison) {
    if (json.find('"') == std::string_view::npos || (!comparison.accepts(json) && json.find('\\') == json.npos))
        return false;
    bool found = false;
    const auto look = [&](int, nlohmann::json::parse_event_t step, const nlohmann::json& value) {
        if (step == nlohmann::json::parse_event_t::value && value.is_string())
            found = found || comparison.accepts(std::string_view(value.get_ref<const std::string&>()));
        return true;
    };
    return !nlohmann::json::parse(json, look, false).is_discarded() && found;
}

bool holdsThreadName(const Index& index, TypeId type, std::size_t field) {
    const Binding& binding = index.bindings.of(type);
    const std::string& name = index.store.type(type).fields[field].name;
    const bool isDumped =
        binding.meaning == Meaning::DumpThread && binding.has(Role::Name) && binding.field(Role::Name) == field;
    return isDumped || name.ends_with("comm") || name == "procname";
}

/// A trace can tell who a thread is, and what its numbers are called, after their first use.
bool mayBeToldLate(const Expression& expression) {
    const SubjectKind kind = expression.subject.kind;
    const bool isEarly = kind == SubjectKind::Name || kind == SubjectKind::Cpu || kind == SubjectKind::OwnTid ||
                         kind == SubjectKind::Time ||
                         (kind == SubjectKind::Field && !Comparison(expression, {}).asksForNames());
    return expression.kind == Expression::Kind::PlainText || !isEarly ||
           std::ranges::any_of(expression.operands, mayBeToldLate);
}

} // namespace

struct Evaluator::PossibleThreads {
    std::vector<PossibleThread> threads;
    /// Of the tests that have been put to them.
    std::vector<std::pair<const Comparison*, Verdict>> verdicts;
};

struct Evaluator::Plan {
    enum class Kind : std::uint8_t { Constant, Subject, Integer, Text, TextInJson, File, Not, And, Or, Xor };

    Kind kind = Kind::Constant;
    bool constant = false;
    bool isSigned = false;
    /// What a test needs.
    Knowledge knowledge = Knowledge::Type;
    std::size_t field = 0;
    std::optional<BoundSubject> subject;
    /// Types share it, unless their field has names for its values.
    std::shared_ptr<Comparison> comparison;
    std::vector<Plan> operands;
    /// The name that a test of comm was last asked about. A thread has many events in a row.
    NameId lastName = NameId::None;
    bool lastAnswer = false;

    bool acceptsBits(std::uint64_t bits) const { return comparison->accepts(bits, isSigned); }
    bool readsFields() const {
        return knowledge == Knowledge::Fields || std::ranges::any_of(operands, &Plan::readsFields);
    }
    bool testsThread() const { return knowledge == Knowledge::Thread || knowledge == Knowledge::Comm; }
    bool readsThread() const { return testsThread() || std::ranges::any_of(operands, &Plan::readsThread); }
    bool holds(const Index& index, const Event& event, const State* state);
    Verdict holdsForAll(const Index& index, Event event, const std::vector<PossibleThread>& possibleThreads);
    Verdict evaluate(const Index& index, const Event& event, Knowledge seen, PossibleThreads& possibleThreads,
                     const State* state);
};

bool Evaluator::Plan::holds(const Index& index, const Event& event, const State* state) {
    switch (kind) {
    case Kind::Constant: return constant;
    case Kind::Integer: return acceptsBits(event.bits(field));
    case Kind::Text: return comparison->accepts(event.text(field));
    case Kind::TextInJson: return holdsText(event.text(field), *comparison);
    case Kind::File: {
        const std::string_view path = fileOf(index, state, event, event.integer(field));
        return path.empty() ? comparison->isNegated() : comparison->accepts(path);
    }
    default: break;
    }
    const NameId name = knowledge == Knowledge::Comm && event.thread ? event.thread->name : NameId::None;
    if (name == NameId::None || name != lastName)
        lastAnswer = comparison->accepts(subject->read(index, event));
    lastName = name;
    return lastAnswer;
}

Verdict Evaluator::Plan::holdsForAll(const Index& index, Event event,
                                     const std::vector<PossibleThread>& possibleThreads) {
    Thread thread;
    std::optional<bool> common;
    for (const PossibleThread& possible : possibleThreads) {
        thread.id = possible.id;
        thread.tid = possible.tid;
        thread.name = possible.name.value_or(NameId::None);
        event.thread = thread.isKnown() ? &thread : nullptr;
        const bool answer = holds(index, event, nullptr);
        if ((knowledge == Knowledge::Comm && !possible.name) || std::exchange(common, answer) == !answer)
            return Verdict::Maybe;
    }
    return common ? verdictOf(*common) : Verdict::Maybe;
}

Verdict Evaluator::Plan::evaluate(const Index& index, const Event& event, Knowledge seen,
                                  PossibleThreads& possibleThreads, const State* state) {
    if (kind < Kind::Not && knowledge <= seen)
        return verdictOf(holds(index, event, state));
    if (kind < Kind::Not) {
        if (!testsThread() || possibleThreads.threads.empty())
            return Verdict::Maybe;
        for (const auto& [test, verdict] : possibleThreads.verdicts)
            if (test == comparison.get())
                return verdict;
        return possibleThreads.verdicts
            .emplace_back(comparison.get(), holdsForAll(index, event, possibleThreads.threads))
            .second;
    }
    if (kind == Kind::Not)
        return opposite(operands.front().evaluate(index, event, seen, possibleThreads, state));

    const Verdict decisive = kind == Kind::And ? Verdict::No : kind == Kind::Or ? Verdict::Yes : Verdict::Maybe;
    Verdict verdict = verdictOf(kind == Kind::And);
    for (Plan& operand : operands) {
        const Verdict next = operand.evaluate(index, event, seen, possibleThreads, state);
        if (next == decisive)
            return next;
        if (kind == Kind::Xor)
            verdict = verdictOf(verdict != next);
        else if (next == Verdict::Maybe)
            verdict = next;
    }
    return verdict;
}

/// Makes the plans. It keeps the comparisons that they share.
class Evaluator::Planner {
public:
    Plan plan(const Index& index, const Event& event, const Expression& expression) {
        if (expression.kind == Expression::Kind::Test)
            return test(index, event, expression);
        if (expression.kind == Expression::Kind::PlainText)
            return plainText(index, event, expression);
        Plan joined{.kind = expression.kind == Expression::Kind::Not   ? Plan::Kind::Not
                            : expression.kind == Expression::Kind::And ? Plan::Kind::And
                            : expression.kind == Expression::Kind::Or  ? Plan::Kind::Or
                                                                       : Plan::Kind::Xor};
        for (const Expression& operand : expression.operands)
            joined.operands.push_back(plan(index, event, operand));
        return simplified(index, event, std::move(joined));
    }

private:
    std::shared_ptr<Comparison> comparisonFor(const Index& index, const Expression& test, bool ofThreadNames = false) {
        std::shared_ptr<Comparison>& shared = comparisons_[{&test, ofThreadNames}];
        if (!shared)
            shared = std::make_shared<Comparison>(test, index.range);
        if (ofThreadNames)
            shared->expectThreadNames();
        return shared;
    }

    static Plan simplified(const Index& index, const Event& event, Plan plan) {
        PossibleThreads none;
        if (const Verdict verdict = plan.evaluate(index, event, Knowledge::Type, none, nullptr);
            verdict != Verdict::Maybe)
            return {.constant = verdict == Verdict::Yes};
        if (plan.kind != Plan::Kind::And && plan.kind != Plan::Kind::Or)
            return plan;
        // The constants that are left decide nothing.
        std::erase_if(plan.operands, [](const Plan& operand) { return operand.kind == Plan::Kind::Constant; });
        return plan.operands.size() == 1 ? std::move(plan.operands.front()) : std::move(plan);
    }

    Plan reading(const Index& index, const Event& event, const Subject& subject, const Expression& test) {
        BoundSubject bound(index, subject, event.type);
        const Knowledge knowledge = bound.knowledge();
        return simplified(index, event,
                          {.kind = Plan::Kind::Subject,
                           .knowledge = knowledge,
                           .subject = std::move(bound),
                           .comparison = comparisonFor(index, test, subject.kind == SubjectKind::Comm)});
    }

    Plan test(const Index& index, const Event& event, const Expression& test) {
        if (test.subject.kind == SubjectKind::Name || test.subject.kind == SubjectKind::QualifiedName)
            return eventName(index, event, test);
        Plan plan = reading(index, event, test.subject, test);
        if (!plan.subject || !plan.subject->field())
            return plan;
        plan.field = *plan.subject->field();
        const FieldType& field = index.store.type(event.type).fields[plan.field];
        plan.comparison = comparisonFor(index, test, holdsThreadName(index, event.type, plan.field));
        if (!field.isInteger())
            return plan;
        plan.kind = Plan::Kind::Integer;
        plan.isSigned = field.kind == FieldKind::Signed;
        const Naming naming = namingOf(index, event.type, plan.field);
        if (naming == Naming::File)
            return plan.comparison->asksForNames() ? numberOrFile(std::move(plan)) : std::move(plan);
        if (naming != Naming::None) {
            plan.comparison = std::make_shared<Comparison>(test, index.range);
            if (naming == Naming::Error)
                plan.comparison->expectResults();
            if (plan.comparison->asksForNames())
                plan.comparison->learnNames(namedValues(index, event.stream, event.type, plan.field), naming);
        }
        return plan;
    }

    static Plan numberOrFile(Plan number) {
        Plan both{.kind = number.comparison->isNegated() ? Plan::Kind::And : Plan::Kind::Or};
        both.operands.push_back({.kind = Plan::Kind::File,
                                 .knowledge = Knowledge::Complete,
                                 .field = number.field,
                                 .comparison = number.comparison});
        both.operands.push_back(std::move(number));
        return both;
    }

    /// A name passes under any of its spellings, and passes a negated test under all.
    Plan eventName(const Index& index, const Event& event, const Expression& test) {
        const std::string& name = index.store.type(event.type).name;
        std::vector<std::string> spellings{name, std::string(withoutProvider(name))};
        const SubjectValue channel = BoundSubject(index, {SubjectKind::Channel}, event.type).read(index, event);
        if (const auto* text = std::get_if<std::string_view>(&channel);
            text && test.subject.kind == SubjectKind::QualifiedName)
            spellings.push_back(std::string(*text) + '.' + name);
        Comparison& comparison = *comparisonFor(index, test);
        const auto accepted = [&](std::string_view spelling) { return comparison.accepts(spelling); };
        return {.constant = comparison.isNegated() ? std::ranges::all_of(spellings, accepted)
                                                   : std::ranges::any_of(spellings, accepted)};
    }

    Plan plainText(const Index& index, const Event& event, const Expression& text) {
        Plan anywhere{.kind = Plan::Kind::Or};
        for (const SubjectKind kind : {SubjectKind::Name, SubjectKind::Comm})
            anywhere.operands.push_back(reading(index, event, {kind}, text));
        const std::vector<FieldType>& fields = index.store.type(event.type).fields;
        for (std::size_t field = 0; field < fields.size(); ++field)
            if (const FieldKind kind = fields[field].kind; kind == FieldKind::Text || kind == FieldKind::Json)
                anywhere.operands.push_back(
                    {.kind = kind == FieldKind::Text ? Plan::Kind::Text : Plan::Kind::TextInJson,
                     .knowledge = Knowledge::Fields,
                     .field = field,
                     .comparison = comparisonFor(index, text, holdsThreadName(index, event.type, field))});
        return simplified(index, event, std::move(anywhere));
    }

    absl::flat_hash_map<std::pair<const Expression*, bool>, std::shared_ptr<Comparison>> comparisons_;
};

Evaluator::Evaluator(Filter filter)
    : filter_(std::move(filter)), planner_(std::make_unique<Planner>()),
      possibleThreads_(std::make_unique<PossibleThreads>()) {}
Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Evaluator::Plan& Evaluator::planFor(const Index& index, const Event& event) {
    if (raw(event.type) >= plans_.size())
        plans_.resize(index.store.typeCount());
    std::unique_ptr<Plan>& plan = plans_[raw(event.type)];
    if (!plan)
        plan = std::make_unique<Plan>(filter_.matchesAll() ? Plan{.constant = true}
                                                           : planner_->plan(index, event, *filter_.root()));
    return *plan;
}

Verdict Evaluator::evaluate(const Index& index, const Event& event, Knowledge knowledge, const State* state) {
    return planFor(index, event).evaluate(index, event, knowledge, *possibleThreads_, state);
}

void Evaluator::narrowTo(std::vector<PossibleThread> possibleThreads) {
    possibleThreads_->threads = std::move(possibleThreads);
    possibleThreads_->verdicts.clear();
}

bool Evaluator::readsThread(const Index& index, const Event& event) {
    return planFor(index, event).readsThread();
}

bool Evaluator::readsFields(const Index& index, const Event& event) {
    return planFor(index, event).readsFields();
}

void Evaluator::select(const Index& index, Event event, std::vector<Row>& rows) {
    Plan& plan = planFor(index, event);
    const std::uint32_t count = event.run->items;
    rows.clear();
    if (plan.kind == Plan::Kind::Integer) {
        plan.comparison->select(event.run->columns[plan.field], count, plan.isSigned, [&](std::uint32_t row) {
            rows.push_back({row, Verdict::Yes});
        });
        return;
    }
    const BoundEvent bound{event, index.bindings.of(event.type), index.bindings.of(event.stream)};
    for (event.row = 0; event.row < count; ++event.row) {
        event.cpu = bound.cpu();
        if (const Verdict verdict = plan.evaluate(index, event, Knowledge::Fields, *possibleThreads_, nullptr);
            verdict != Verdict::No)
            rows.push_back({event.row, verdict});
    }
}

bool dependsOnLaterEvents(const Filter& filter) {
    return !filter.matchesAll() && mayBeToldLate(*filter.root());
}

} // namespace weft
