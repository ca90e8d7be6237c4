#include "core/queries/event_groups.hpp"

#include "core/base/text.hpp"
#include "core/filter/matcher.hpp"
#include "core/requests/replay.hpp"
#include "core/requests/replay_request.hpp"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace weft {

namespace {

class Counter {
public:
    explicit Counter(GroupQuery query) : query_(std::move(query)), matcher_(query_.filter) {
        for (const Subject& subject : query_.grouping.subjects)
            readers_.emplace_back(subject);
    }

    void count(const Index& index, const Event& event, const State& state) {
        // After a rebuild of the index, the event that met the damage comes again.
        if (event.position < next_ || event.isCopy ||
            !query_.scope.has(event.thread ? event.thread->id : ThreadId::None, event.cpu) ||
            (!query_.filter.matchesAll() && !matcher_.matches(index, event, &state)))
            return;
        key_.clear();
        values_.clear();
        for (SubjectReader& reader : readers_)
            std::visit([this](auto value) { appendToKey(value); }, values_.emplace_back(reader.read(index, event)));
        const auto [entry, isNew] = numbers_.try_emplace(key_, groups_.size());
        if (isNew)
            addGroup();
        ++groups_[entry->second].count;
        next_ = event.position + 1;
    }

    bool isFull() const { return groups_.size() > maxEventGroups; }

    FigureTable table() {
        std::ranges::stable_sort(groups_, std::greater(), &Group::count);
        FigureTable table{.name = "groups", .title = "Groups", .rankedBy = "count"};
        TableBuilder builder(table, groups_);
        for (std::size_t index = 0; index < readers_.size(); ++index)
            addColumn(builder, index);
        builder.add({"count", "Events", Unit::Count}, &Group::count);
        return table;
    }

private:
    struct Value {
        /// Empty if unknown.
        std::string text;
        bool isText = false;
    };

    struct Group {
        std::vector<Value> values;
        std::uint64_t count = 0;
    };

    void appendToKey(std::monostate) { key_ += 't', appendVarint(key_, 0); }
    void appendToKey(std::string_view text) { key_ += 't', appendVarint(key_, text.size()), key_ += text; }
    void appendToKey(std::uint64_t number) { key_ += '+', appendVarint(key_, number); }
    void appendToKey(std::int64_t number) { key_ += number < 0 ? '-' : '+', appendVarint(key_, std::uint64_t(number)); }
    void appendToKey(double number) { key_ += '.', appendVarint(key_, std::bit_cast<std::uint64_t>(number)); }

    static Value valueOf(std::monostate) { return {}; }
    static Value valueOf(std::string_view text) { return {std::string(text), !text.empty()}; }
    static Value valueOf(std::integral auto number) { return {std::to_string(number)}; }
    static Value valueOf(double number) { return {fmt::format("{}", number), !std::isfinite(number)}; }

    void addGroup() {
        Group& group = groups_.emplace_back();
        for (const SubjectValue& value : values_)
            group.values.push_back(std::visit([](auto held) { return valueOf(held); }, value));
    }

    static std::optional<std::int64_t> integerOf(const std::string& text) {
        std::int64_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        const bool fits = error == std::errc() && end == text.data() + text.size() && number != unknownFigure;
        return fits ? std::optional(number) : std::nullopt;
    }

    /// A field can be a number in one event and a text in another, so a column takes the kind that holds them all.
    void addColumn(TableBuilder<Group>& builder, std::size_t index) const {
        const std::string& word = query_.grouping.words[index];
        const auto any = [&](auto test) {
            return std::ranges::any_of(groups_, [&](const Group& group) { return test(group.values[index]); });
        };
        const auto textOf = [&](const Group& group) { return std::string_view(group.values[index].text); };
        if (any([](const Value& value) { return value.isText; }))
            builder.add({word, word}, textOf);
        else if (any([](const Value& value) { return !value.text.empty() && !integerOf(value.text); }))
            builder.add({word, word, Unit::Numeral}, textOf);
        else
            builder.add({word, word, query_.grouping.subjects[index].kind == SubjectKind::Time ? Unit::Time : Unit::Id},
                        [&](const Group& group) { return integerOf(group.values[index].text); });
    }

    GroupQuery query_;
    Matcher matcher_;
    std::vector<SubjectReader> readers_;
    Position next_{};
    std::vector<Group> groups_;
    absl::flat_hash_map<std::string, std::size_t> numbers_;
    // Of the event at hand.
    std::string key_;
    std::vector<SubjectValue> values_;
};

} // namespace

Grouping Grouping::parse(std::string_view text) {
    Grouping grouping;
    const std::string whole(text);
    for (const absl::string_view part : absl::StrSplit(whole, ',', absl::SkipWhitespace())) {
        std::string word(absl::StripAsciiWhitespace(part));
        Subject subject = parseSubject(word);
        if (std::ranges::find(grouping.subjects, subject) != grouping.subjects.end())
            continue;
        grouping.subjects.push_back(std::move(subject));
        grouping.words.push_back(std::move(word));
    }
    if (grouping.subjects.empty())
        throw InputError("Name what to group by, such as name, comm or fields.ret.");
    return grouping;
}

Ticket requestEventGroups(Scheduler& scheduler, GroupQuery query, Receiver<std::optional<FigureTable>> receive) {
    ReplayRequest request{.start = query.scope.range.begin, .endTime = query.scope.range.end};
    const auto counter = std::make_shared<Counter>(std::move(query));
    request.beforeUpdate = [counter](Chunk& chunk, const Event& event) {
        counter->count(chunk.index(), event, chunk.replay().state());
    };
    request.afterUpdate = [counter](Chunk&, const Event&) { return !counter->isFull(); };
    request.afterRequest = [counter, receive = std::move(receive)](Chunk& chunk) {
        chunk.deliver(receive, counter->isFull() ? std::nullopt : std::optional(counter->table()));
    };
    return scheduler.submit(std::move(request), Priority::Background);
}

std::string tooManyGroups() {
    return fmt::format("There are more than {} groups. Narrow the range or the filter, or group by less.",
                       formatCount(maxEventGroups));
}

std::string groupFilter(const FigureTable& groups, std::size_t row) {
    std::string filter;
    for (const FigureColumn& column : std::span(groups.columns).first(groups.columns.size() - 1))
        if (column.isKnown(row))
            filter = bothFilters(
                filter, column.key + " == " +
                            (column.unit == Unit::Text ? filterValue(column.texts[row]) : column.display(row)));
    return filter;
}

} // namespace weft
