#include "core/analysis/statistics/event_groups.hpp"

#include "core/analysis/analysis_job.hpp"
#include "core/analysis/periods.hpp"
#include "core/base/text.hpp"
#include "core/filter/matcher.hpp"
#include "core/index/replay.hpp"
#include "core/scheduler/replay_request.hpp"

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
        add(index, event, 1);
        next_ = event.position + 1;
    }

    /// Counts the event so many times.
    void add(const Index& index, const Event& event, std::uint64_t times) {
        key_.clear();
        values_.clear();
        for (SubjectReader& reader : readers_)
            std::visit([this](auto value) { appendToKey(value); }, values_.emplace_back(reader.read(index, event)));
        const auto [entry, isNew] = numbers_.try_emplace(key_, groups_.size());
        if (isNew)
            addGroup();
        groups_[entry->second].count += times;
    }

    bool isFull() const { return groups_.size() > maxEventGroups; }

    std::optional<FigureTable> result() {
        if (isFull())
            return std::nullopt;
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

/// Whether the sums of the periods tell all that it asks, as they count events by type, CPU, thread and thread's name.
bool isAnsweredBySums(const GroupQuery& query) {
    using enum SubjectKind;
    constexpr EnumSet<SubjectKind> summed{Name, Host,    Cpu,   OwnTid,        Pid,     Ppid,  Vtid,     PidNamespace,
                                          Comm, Channel, Trace, QualifiedName, Subname, Birth, FirstSeen};
    return query.filter.matchesAll() && std::ranges::all_of(query.grouping.subjects, [&](const Subject& subject) {
               return summed.has(subject.kind);
           });
}

class SumCounter {
public:
    SumCounter(const Index& index, const GroupQuery& query)
        : scope_(query.scope), periods_(index, query.scope.range), counter_(query),
          streamOfTrace_(index.store.traces().size()) {
        for (std::size_t stream = 0; stream < index.store.streams().size(); ++stream)
            streamOfTrace_[index.store.streams()[stream].traceIndex] = idAt<StreamId>(stream);
    }

    bool advance(const Chunk& chunk) {
        if (next_ == periods_.size() || counter_.isFull())
            return true;
        const Index& index = chunk.index();
        const PeriodSums period = periods_.read(chunk, next_, PeriodPart::Sums);
        // The sums do not tell the events before an exec that changes a thread's TID from those after it.
        if (std::ranges::any_of(period.sums, [&](const Sum& sum) { return changesTid(index, sum.thread); })) {
            periods_.replayEvents(chunk, next_,
                                  [&](const Event& event) { counter_.count(index, event, chunk.replay().state()); });
        } else {
            for (const Sum& sum : period.sums)
                if (sum.measure == Measure::Events && scope_.has(sum.thread, sum.cpu))
                    add(index, sum);
        }
        ++next_;
        return false;
    }

    std::optional<FigureTable> result(const Index&) { return counter_.result(); }

private:
    static bool changesTid(const Index& index, ThreadId thread) {
        return thread != ThreadId::None &&
               index.tables.threads[thread].firstTid != index.tables.threads[thread].identity.tid;
    }

    void add(const Index& index, const Sum& sum) {
        if (sum.item >= index.store.typeCount())
            throw IndexDamaged();
        Event event;
        event.type = TypeId{sum.item};
        event.stream = streamOfTrace_[index.bindings.channels()[index.bindings.channelOf(event.type)].trace];
        event.cpu = sum.cpu;
        if (sum.thread != ThreadId::None) {
            thread_.id = sum.thread;
            thread_.tid = index.tables.threads[sum.thread].identity.tid;
            thread_.name = sum.comm;
            event.thread = &thread_;
        }
        counter_.add(index, event, sum.amount);
    }

    Scope scope_;
    Periods periods_;
    std::size_t next_ = 0;
    Counter counter_;
    std::vector<StreamId> streamOfTrace_;
    Thread thread_;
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
    if (isAnsweredBySums(query))
        return submitAnalysis<SumCounter>(scheduler, Priority::Background, std::move(query), std::move(receive));
    ReplayRequest request{.start = query.scope.range.begin, .endTime = query.scope.range.end};
    const auto counter = std::make_shared<Counter>(std::move(query));
    request.beforeUpdate = [counter](Chunk& chunk, const Event& event) {
        counter->count(chunk.index(), event, chunk.replay().state());
    };
    request.afterUpdate = [counter](Chunk&, const Event&) { return !counter->isFull(); };
    request.afterRequest = [counter, receive = std::move(receive)](Chunk& chunk) {
        chunk.deliver(receive, counter->result());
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
