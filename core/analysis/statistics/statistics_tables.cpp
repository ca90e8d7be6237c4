#include "core/analysis/statistics/statistics_tables.hpp"

#include "core/analysis/statistics/statistics.hpp"
#include "core/wording/titles.hpp"

#include <set>

namespace weft {

namespace {

using enum Figure;
using FigureList = std::initializer_list<Figure>;

/// A thread, or the sum of several.
struct FigureRow {
    HostId host{};
    const Figures* figures = nullptr;
    /// The thread, or the one that the sum is named after.
    const Identity* identity = nullptr;
    CpuId cpu = CpuId::None;
};

struct NamedRow : NamedTotals {
    HostId host{};
    std::string name;
};

/// A host and a PID namespace.
using Container = std::pair<HostId, std::uint32_t>;

Container containerOf(const Identity& thread) {
    return {thread.host, thread.pidNamespace};
}

class Layout {
public:
    Layout(const Index& index, const RangeTotals& totals, const RangeTotals& ofAllThreads)
        : index_(index), totals_(totals), threads_(threadRows(totals)), allThreads_(threadRows(ofAllThreads)) {
        for (const auto& [name, title] : statisticsTables)
            tables_.push_back({.name = std::string(name), .title = std::string(title)});
        for (const ThreadId thread : totals.scope.threads) {
            chosenProcesses_.insert(processOf(index.tables.threads, thread));
            if (identity(thread).contained)
                chosenContainers_.insert(containerOf(identity(thread)));
        }
    }

    std::vector<FigureTable> all() && {
        system();
        cpus();
        threads();
        processes();
        containers();
        calls();
        handlers("irqs", SpanKind::Irq, Topic::Irqs);
        handlers("softirqs", SpanKind::SoftIrq, Topic::SoftIrqs);
        disks();
        files();
        functions();
        eventTypes();
        return std::move(tables_);
    }

private:
    const Identity& identity(ThreadId thread) const { return index_.tables.threads[thread].identity; }

    /// In order of birth.
    std::vector<FigureRow> threadRows(const RangeTotals& totals) const {
        std::vector<FigureRow> rows;
        for (std::size_t number = 0; number < totals.threads.size(); ++number)
            if (const Identity& thread = identity(idAt<ThreadId>(number)); totals.threads[number][Threads] > 0)
                rows.push_back({thread.host, &totals.threads[number], &thread});
        std::ranges::stable_sort(rows, {}, [](const FigureRow& row) { return row.identity->birth; });
        return rows;
    }

    bool isChosen(const FigureRow& process) const {
        return totals_.scope.threads.empty() || chosenProcesses_.contains(process.identity->id);
    }

    FigureTable& table(std::string_view name, std::string_view rankedBy, std::optional<Topic> needs = {}) {
        FigureTable& found = *std::ranges::find(tables_, name, &FigureTable::name);
        found.rankedBy = rankedBy;
        if (needs && !totals_.coverage.anyHas(*needs))
            found.lacks = needs;
        return found;
    }

    std::string_view busiest() const { return totals_.coverage.anyHas(Topic::Switches) ? "cpu_ns" : "events"; }

    template <class Row>
    void addHost(TableBuilder<Row>& builder) const {
        builder.add({"host", "Host", Unit::Text, totals_.hosts.size() == 1},
                    [&](const Row& row) { return std::string_view(index_.bindings.hostNames()[raw(row.host)]); });
    }

    /// Some figures belong to no CPU, and some to no thread.
    bool fitsScope(Figure figure) const {
        if (figure == Idle || figure == LostEvents)
            return totals_.scope.threads.empty();
        const bool isOffCpu = figure == Life || (figure >= OffCpu && figure <= Unknown);
        return totals_.scope.cpu == CpuId::None || !(isOffCpu || figure == BytesRead || figure == BytesWritten);
    }

    /// False for a figure of something that the recording leaves out, though it has that figure of others.
    bool isInSight(const FigureRow& row, Figure figure) const {
        const Figures& figures = *row.figures;
        if (figure == Threads || figure == Life || figure == Unknown || figure == Events || figure == LostEvents)
            return true;
        const Recorded& host = totals_.coverage.hosts[raw(row.host)];
        const bool isFiltered = host.has(Topic::Switches) && host.reach != Reach::AllThreads;
        if (!row.identity) {
            const bool isRecorded = row.cpu == CpuId::None || !host.has(Topic::Switches) || figures[Events] > 0 ||
                                    figures[Unknown] < totals_.scope.range.length().count();
            const bool countsAll = figure == WaitForCpu || figure >= Preemptions;
            return isRecorded && !(isFiltered && countsAll && totals_.scope.threads.empty());
        }
        if (isFiltered && figures[OnCpu] == 0 && figures[Unknown] == figures[Life])
            return false;
        if (figures[figure] != 0 || figure == Timeslices)
            return true;
        // A thread only falls asleep in a call, so one that does without any has had its calls left out.
        const bool comesFromCalls =
            figure == Syscalls || figure == BytesRead || figure == BytesWritten || figure == User || figure == Kernel;
        const bool lacksCalls = figures[Syscalls] == 0 && figures[User] + figures[Kernel] == 0 &&
                                figures[UnknownMode] > 0 && figures[VoluntarySwitches] > 0;
        const bool isMostlyUnseen = totals_.hasGaps[raw(row.host)] && 2 * figures[Unknown] > figures[Life];
        return !(comesFromCalls && lacksCalls) && !isMostlyUnseen;
    }

    void addFigures(TableBuilder<FigureRow>& builder, FigureList figures) const {
        for (const Figure figure : figures) {
            if (!fitsScope(figure))
                continue;
            std::vector<bool> known;
            for (const Recorded& host : totals_.coverage.hosts)
                known.push_back(isKnown(figure, host));
            ColumnTitle title = columnOf(figure);
            title.isDetail &= figure != LongestTimeslice || totals_.scope.cpu == CpuId::None;
            builder.add(std::move(title), [&](const FigureRow& row) {
                return known[raw(row.host)] && isInSight(row, figure) ? (*row.figures)[figure] : unknownFigure;
            });
        }
    }

    void addThreadFigures(TableBuilder<FigureRow>& builder) const {
        addFigures(builder, {OnCpu,        User,
                             Kernel,       WaitForCpu,
                             Sleeping,     Blocked,
                             Timeslices,   LongestTimeslice,
                             Preemptions,  VoluntarySwitches,
                             Migrations,   Syscalls,
                             PageFaults,   BytesRead,
                             BytesWritten, Events,
                             Irq,          SoftIrq,
                             UnknownMode,  Stopped,
                             OffCpu,       Unknown,
                             Life});
        addHost(builder);
    }

    void addMachineFigures(TableBuilder<FigureRow>& builder) const {
        addFigures(builder, {OnCpu, Idle, User, Kernel, Irq, SoftIrq, UnknownMode, Unknown});
        addFigures(builder, {Switches, Preemptions, Migrations, Syscalls, Irqs, SoftIrqs, PageFaults});
        addFigures(builder, {TimerTicks, TimerExpiries, PageAllocations, PageFrees, PacketsIn, PacketsOut});
    }

    void addName(TableBuilder<FigureRow>& builder) const {
        builder.add({"name", "Name"}, [&](const FigureRow& row) { return index_.names.text(row.identity->name); });
        builder.setSubjects([](const FigureRow& row) { return RowSubject{row.identity->id}; });
    }

    void system() {
        std::vector<FigureRow> rows;
        for (const Figures& host : totals_.hosts)
            rows.push_back({idAt<HostId>(rows.size()), &host});
        TableBuilder builder(table("system", ""), rows);
        const TimeRange range = totals_.scope.range;
        addHost(builder);
        builder.add({"begin_ns", "Begin", Unit::Time}, [&](const FigureRow&) { return range.begin; });
        builder.add({"end_ns", "End", Unit::Time}, [&](const FigureRow&) { return range.end; });
        builder.add({"duration_ns", "Duration", Unit::Length}, [&](const FigureRow&) { return range.length(); });
        builder.add({"cpus", "CPUs", Unit::Count}, [&](const FigureRow& row) {
            const auto count =
                std::ranges::count_if(totals_.cpus, [&](const auto& cpu) { return hostOf(cpu.first) == row.host; });
            return count > 0 ? count : unknownFigure;
        });
        addFigures(builder, {Threads, Events, LostEvents, WaitForCpu});
        addMachineFigures(builder);
        addFigures(builder, {BytesRead, BytesWritten});
    }

    void cpus() {
        std::vector<FigureRow> rows;
        for (const auto& [cpu, figures] : totals_.cpus)
            rows.push_back({hostOf(cpu), &figures, nullptr, cpu});
        TableBuilder builder(table("cpus", ""), rows);
        builder.add({"cpu", "CPU", Unit::Id}, [](const FigureRow& row) { return numberOf(row.cpu); });
        addMachineFigures(builder);
        addFigures(builder, {Events, LostEvents});
        addHost(builder);
        builder.setSubjects([](const FigureRow& row) { return RowSubject{.cpu = row.cpu}; });
    }

    void threads() {
        TableBuilder builder(table("threads", busiest()), threads_);
        addName(builder);
        builder.add({"tid", "TID", Unit::Id}, [](const FigureRow& row) { return row.identity->tid; });
        addThreadFigures(builder);
        builder.add({"pid", "PID", Unit::Id, true}, [](const FigureRow& row) { return known(row.identity->pid); });
        builder.add({"ppid", "PPID", Unit::Id, true}, [](const FigureRow& row) { return known(row.identity->ppid); });
        builder.add({"birth_ns", "Birth", Unit::Time, true},
                    [](const FigureRow& row) { return known(row.identity->birth); });
    }

    void addProcesses(FigureTable& table, const std::vector<FigureRow>& rows) const {
        TableBuilder builder(table, rows);
        addName(builder);
        builder.add({"pid", "PID", Unit::Id},
                    [](const FigureRow& row) { return known(row.identity->pid).value_or(row.identity->tid); });
        addFigures(builder, {Threads});
        addThreadFigures(builder);
        builder.add({"ppid", "PPID", Unit::Id, true}, [](const FigureRow& row) { return known(row.identity->ppid); });
    }

    void processes() {
        std::map<ThreadId, Figures> sums;
        for (const FigureRow& thread : allThreads_)
            sums[processOf(index_.tables.threads, thread.identity->id)].add(*thread.figures);
        std::vector<FigureRow> rows;
        rows.reserve(sums.size());
        for (const auto& [process, figures] : sums)
            rows.push_back({identity(process).host, &figures, &identity(process)});
        processTree(rows);
        std::erase_if(rows, [&](const FigureRow& row) { return !isChosen(row); });
        addProcesses(table("processes", busiest()), rows);
    }

    /// Each process with all its descendants. Ancestors that did nothing in the range hold the tree together.
    void processTree(const std::vector<FigureRow>& processes) {
        std::vector<FigureRow> rows;
        FigureTable& tree = table("process_tree", busiest());
        absl::flat_hash_map<ThreadId, std::uint32_t> rowOf;
        std::vector<ThreadId> unplaced;
        for (const FigureRow& process : processes) {
            std::uint32_t parent = FigureTable::noParent;
            for (ThreadId id = process.identity->id; id != ThreadId::None; id = index_.tables.threads.parentOf(id)) {
                // One that is met again before it has a row is its own ancestor, as damaged ids can make it.
                const auto [entry, isNew] = rowOf.try_emplace(id, FigureTable::noParent);
                parent = entry->second;
                if (!isNew)
                    break;
                unplaced.push_back(id);
            }
            for (; !unplaced.empty(); unplaced.pop_back()) {
                tree.parents.push_back(std::exchange(parent, static_cast<std::uint32_t>(rows.size())));
                rowOf[unplaced.back()] = parent;
                rows.push_back({process.host, nullptr, &identity(unplaced.back())});
            }
        }
        std::vector<Figures> sums(rows.size());
        for (const FigureRow& process : processes)
            sums[rowOf[process.identity->id]] = *process.figures;
        for (std::size_t row = rows.size(); row-- > 0;) {
            rows[row].figures = &sums[row];
            if (tree.parents[row] != FigureTable::noParent)
                sums[tree.parents[row]].add(sums[row]);
        }
        addProcesses(tree, chosenBranches(rows, tree.parents));
    }

    /// The chosen processes and their descendants, with `parents` changed to fit. A parent comes before its children.
    std::vector<FigureRow> chosenBranches(const std::vector<FigureRow>& rows,
                                          std::vector<std::uint32_t>& parents) const {
        constexpr std::uint32_t none = FigureTable::noParent;
        const std::vector<std::uint32_t> oldParents = std::exchange(parents, {});
        std::vector<std::uint32_t> newRow(rows.size(), none);
        std::vector<FigureRow> kept;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const std::uint32_t parent = oldParents[row] == none ? none : newRow[oldParents[row]];
            if (parent == none && !isChosen(rows[row]))
                continue;
            newRow[row] = static_cast<std::uint32_t>(kept.size());
            kept.push_back(rows[row]);
            parents.push_back(parent);
        }
        return kept;
    }

    void containers() {
        std::map<Container, std::pair<const Identity*, Figures>> sums;
        for (const FigureRow& thread : allThreads_) {
            const Container container = containerOf(*thread.identity);
            if (!thread.identity->contained ||
                !(totals_.scope.threads.empty() || chosenContainers_.contains(container)))
                continue;
            auto& [first, figures] = sums[container];
            first = first ? first : thread.identity;
            figures.add(*thread.figures);
        }
        std::vector<FigureRow> rows;
        rows.reserve(sums.size());
        for (const auto& [key, sum] : sums)
            rows.push_back({key.first, &sum.second, sum.first});
        TableBuilder builder(table("containers", busiest()), rows);
        addName(builder);
        builder.add({"pid_ns", "PID namespace", Unit::Id}, [](const FigureRow& row) {
            return row.identity->pidNamespace == 0 ? unknownFigure : row.identity->pidNamespace;
        });
        addFigures(builder, {Threads});
        addThreadFigures(builder);
    }

    /// In the order of their names. Several ids can have one text.
    template <class Title>
    static std::vector<NamedRow> merged(const RangeTotals::ByName& totals, bool byHost, Title title) {
        std::map<std::pair<std::string, HostId>, NamedTotals> byText;
        for (const auto& [key, sum] : totals)
            byText[{std::string(title(key.second)), byHost ? key.first : HostId{}}].add(sum);
        std::vector<NamedRow> rows;
        rows.reserve(byText.size());
        for (const auto& [key, sum] : byText)
            rows.push_back({sum, key.second, key.first});
        return rows;
    }

    const RangeTotals::ByName& spansOf(SpanKind kind) const {
        static const RangeTotals::ByName none;
        const auto found = totals_.spans.find(kind);
        return found == totals_.spans.end() ? none : found->second;
    }

    std::vector<NamedRow> named(const RangeTotals::ByName& totals, bool byHost) const {
        return merged(totals, byHost, [&](NameId name) { return index_.names.text(name); });
    }

    static void addAmount(TableBuilder<NamedRow>& builder, ColumnTitle title, Measure measure) {
        builder.add(std::move(title), [&](const NamedRow& row) { return row.amounts[raw(measure)]; });
    }

    static void addSpans(TableBuilder<NamedRow>& builder, const std::string& subject, const std::string& counted) {
        builder.add({"name", subject}, &NamedRow::name);
        builder.add({"count", counted, Unit::Count}, &NamedRow::count);
        builder.add({"total_ns", "Total", Unit::Length}, &NamedRow::total);
        builder.add({"mean_ns", "Mean", Unit::Length},
                    [](const NamedRow& row) { return row.total / std::max<std::int64_t>(row.count, 1); });
        builder.add({"max_ns", "Longest", Unit::Length}, &NamedRow::longest);
    }

    void calls() {
        const std::vector<NamedRow> rows = named(spansOf(SpanKind::Syscall), false);
        TableBuilder builder(table("syscalls", "total_ns", Topic::Syscalls), rows);
        addSpans(builder, "Call", "Count");
        addAmount(builder, {"errors", "Errors", Unit::Count}, Measure::CallErrors);
    }

    void handlers(std::string_view name, SpanKind kind, Topic topic) {
        const std::vector<NamedRow> rows = named(spansOf(kind), true);
        TableBuilder builder(table(name, "total_ns", topic), rows);
        addSpans(builder, "Handler", "Count");
        addHost(builder);
    }

    void disks() {
        const std::vector<NamedRow> rows = named(spansOf(SpanKind::Disk), true);
        TableBuilder builder(table("disks", "total_ns", Topic::Disks), rows);
        addSpans(builder, "Disk", "Requests");
        const auto addSized = [&](ColumnTitle title, Measure measure) {
            builder.add(std::move(title), [&](const NamedRow& row) {
                return totals_.coverage.hosts[raw(row.host)].has(Subtopic::DiskSizes) ? row.amounts[raw(measure)]
                                                                                      : unknownFigure;
            });
        };
        addSized({"reads", "Reads", Unit::Count}, Measure::DiskReads);
        addSized({"writes", "Writes", Unit::Count}, Measure::DiskWrites);
        addSized(columnOf(BytesRead), Measure::DiskBytesRead);
        addSized(columnOf(BytesWritten), Measure::DiskBytesWritten);
        addHost(builder);
        for (FigureColumn& column : table("disks", "total_ns").columns)
            column.isDetail &= column.unit != Unit::Bytes;
    }

    void files() {
        const std::vector<NamedRow> rows = named(totals_.files, true);
        TableBuilder builder(table("files", "bytes", Topic::Syscalls), rows);
        const auto addBytes = [&](ColumnTitle title, Figure figure, Measure measure) {
            builder.add(std::move(title), [&](const NamedRow& row) {
                return isKnown(figure, totals_.coverage.hosts[raw(row.host)]) ? row.amounts[raw(measure)]
                                                                              : unknownFigure;
            });
        };
        builder.add({"path", "File or peer"}, &NamedRow::name);
        builder.add({"bytes", "Together", Unit::Bytes}, [](const NamedRow& row) {
            return row.amounts[raw(Measure::BytesRead)] + row.amounts[raw(Measure::BytesWritten)];
        });
        addBytes({"read_bytes", "Read", Unit::Bytes}, BytesRead, Measure::BytesRead);
        addBytes({"written_bytes", "Written", Unit::Bytes}, BytesWritten, Measure::BytesWritten);
        addHost(builder);
    }

    void functions() {
        const std::vector<NamedRow> rows = named(spansOf(SpanKind::UserCall), false);
        TableBuilder builder(table("functions", "self_ns", Topic::UserCalls), rows);
        addSpans(builder, "Function", "Calls");
        addAmount(builder, {"self_ns", "Self", Unit::Length}, Measure::SelfTime);
    }

    void eventTypes() {
        // Each channel and trace declares its own types, and people think of them by name.
        std::map<std::string_view, std::int64_t> counts;
        for (std::size_t type = 0; type < totals_.types.size(); ++type)
            if (totals_.types[type] > 0)
                counts[index_.store.type(idAt<TypeId>(type)).name] += totals_.types[type];
        using Row = std::pair<std::string_view, std::int64_t>;
        const std::vector<Row> rows(counts.begin(), counts.end());
        TableBuilder builder(table("event_types", "count"), rows);
        builder.add({"name", "Event"}, &Row::first);
        builder.add({"count", "Count", Unit::Count}, &Row::second);
    }

    const Index& index_;
    const RangeTotals& totals_;
    std::vector<FigureTable> tables_;
    /// Those of the scope.
    std::vector<FigureRow> threads_;
    std::vector<FigureRow> allThreads_;
    // Those that hold a thread which the scope names.
    std::set<ThreadId> chosenProcesses_;
    std::set<Container> chosenContainers_;
};

} // namespace

ThreadId processOf(const ThreadTable& threads, ThreadId thread) {
    const ThreadId leader = threads.leaderOf(thread);
    return leader == ThreadId::None ? thread : leader;
}

std::vector<FigureTable> layOut(const Index& index, const RangeTotals& totals, const RangeTotals& ofAllThreads) {
    return Layout(index, totals, ofAllThreads).all();
}

} // namespace weft
