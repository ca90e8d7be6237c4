#include "views/model/view_keeper.hpp"

#include "views/model/row_names.hpp"

#include <QScopedValueRollback>

#include <array>

namespace weft {

namespace {

// These words are stored, so they stay as they are. The names are indexed by RowOrder and RowGrouping.
constexpr std::array orderNames{"cpu-time", "activity", "name", "tid", "birth"};
constexpr std::array groupingNames{"tree", "process", "container", "none"};
constexpr auto orderKey = "sort";
constexpr auto groupingKey = "group";
constexpr auto hideIdleKey = "hide-idle";
constexpr auto onlyMatchingKey = "only-matching";
constexpr auto wallClockKey = "wall-clock";
/// `ViewSettings::order` holds a row and its anchor for each move; this has a letter for each: above or below.
constexpr auto movesKey = "move-sides";
/// Before a foldName(). The value is "open" or "closed".
constexpr std::string_view foldPrefix = "fold/";

template <class Choice, class Names>
void restoreChoice(Choice& choice, const Names& names, const std::string& name) {
    if (const auto found = std::find(names.begin(), names.end(), name); found != names.end())
        choice = idAt<Choice>(static_cast<std::size_t>(found - names.begin()));
}

Likeness likenessFor(const TraceModel& model) {
    return model.isReading() ? Likeness::Exact : Likeness::Closest;
}

/// Takes the folds whose rows the catalog has out of `options`.
std::map<RowKey, bool> takeFolds(const RowCatalog& catalog, std::map<std::string, std::string>& options) {
    std::vector<std::string> names;
    for (const auto& [key, value] : options)
        if (key.starts_with(foldPrefix))
            names.push_back(key.substr(foldPrefix.size()));
    std::map<RowKey, bool> open;
    const std::vector<std::optional<RowKey>> rows = findFolds(catalog, names);
    for (std::size_t i = 0; i < names.size(); ++i)
        if (rows[i])
            open[*rows[i]] = options.extract(std::string(foldPrefix) + names[i]).mapped() == "open";
    return open;
}

template <class Item>
void mergeList(std::vector<Item>& saved, const std::vector<Item>& before, const std::vector<Item>& now) {
    if (before == now)
        return;
    const auto holds = [](const std::vector<Item>& items, const Item& item) {
        return std::find(items.begin(), items.end(), item) != items.end();
    };
    std::erase_if(saved, [&](const Item& item) { return holds(before, item) || holds(now, item); });
    saved.insert(saved.end(), now.begin(), now.end());
}

void merge(ViewSettings& saved, const ViewSettings& before, const ViewSettings& now) {
    const auto takeIfChanged = [&](auto member) {
        if (before.*member != now.*member)
            saved.*member = now.*member;
    };
    takeIfChanged(&ViewSettings::range);
    takeIfChanged(&ViewSettings::cursor);
    takeIfChanged(&ViewSettings::filter);
    takeIfChanged(&ViewSettings::order);
    mergeList(saved.pinned, before.pinned, now.pinned);
    mergeList(saved.hidden, before.hidden, now.hidden);
    mergeList(saved.symbolPaths, before.symbolPaths, now.symbolPaths);
    for (const auto& [key, value] : before.options) {
        if (!now.options.contains(key))
            saved.options.erase(key);
    }
    for (const auto& [key, value] : now.options) {
        if (!before.options.contains(key) || before.options.at(key) != value)
            saved.options[key] = value;
    }
}

} // namespace

ViewKeeper::ViewKeeper(TraceModel& model) : model_(model) {
    timer_.setSingleShot(true);
    timer_.setInterval(1000);
    connect(&timer_, &QTimer::timeout, this, &ViewKeeper::save);
    connect(&model.work(), &SavedWork::loaded, this, &ViewKeeper::restore);
    connect(&model, &TraceModel::catalogChanged, this, &ViewKeeper::restoreRows);
    for (const auto changed : {&TraceModel::rowOptionsChanged, &TraceModel::symbolPathsChanged})
        connect(&model, changed, this, &ViewKeeper::save);
    connect(&model.filter(), &EventFilter::changed, this, &ViewKeeper::save);
    for (const auto changed : {&TraceModel::visibleRangeChanged, &TraceModel::cursorChanged, &TraceModel::axisChanged})
        connect(&model, changed, this, [this] {
            if (!timer_.isActive())
                timer_.start();
        });
}

ViewKeeper::~ViewKeeper() {
    save();
}

void ViewKeeper::restore() {
    const QScopedValueRollback restoring(isRestoring_, true);
    awaited_ = model_.work().view();
    // A place in another chunk of the session stays saved for that one.
    if (awaited_.range && !model_.work().covers(*awaited_.range))
        awaited_.range.reset();
    if (awaited_.cursor && !model_.work().covers({*awaited_.cursor, *awaited_.cursor}))
        awaited_.cursor.reset();
    // What the user or the command line has set in the meantime comes first.
    if (model_.showsAll() && !model_.cursor()) {
        if (awaited_.cursor)
            model_.setCursor({*awaited_.cursor});
        if (awaited_.range)
            model_.showRange(*awaited_.range);
    }
    try {
        if (model_.filter().filter().matchesAll())
            model_.filter().set(Filter::parse(awaited_.filter));
    } catch (const FilterError&) {
        Q_EMIT model_.notice("The saved filter cannot be used with this release.");
    }
    for (const std::filesystem::path& path : awaited_.symbolPaths)
        model_.addSymbolPath(path);
    model_.changeAxis([this](AxisOptions& axis) { axis.wallClock = awaited_.options.contains(wallClockKey); });
    model_.changeRows([this](RowOptions& rows) {
        restoreChoice(rows.order, orderNames, awaited_.options[orderKey]);
        restoreChoice(rows.grouping, groupingNames, awaited_.options[groupingKey]);
        rows.hideIdle = awaited_.options.contains(hideIdleKey);
        rows.onlyMatching = awaited_.options.contains(onlyMatchingKey);
    });
    known_ = describe();
    known_->range = awaited_.range;
    known_->cursor = awaited_.cursor;
    known_->filter = awaited_.filter == known_->filter || !known_->filter.empty() ? awaited_.filter : "";
    restoreRows();
}

void ViewKeeper::restoreRows() {
    if (!known_)
        return;
    const QScopedValueRollback restoring(isRestoring_, true);
    const RowCatalog& catalog = *model_.catalog();
    model_.changeRows([&](RowOptions& rows) {
        for (const RowKey row : takeFound(awaited_.pinned)) {
            if (!rows.isPinned(row))
                rows.pinned.push_back(row);
        }
        for (const RowKey row : takeFound(awaited_.hidden))
            rows.hidden.insert(row);
        for (const ResourceRow& row : catalog.resources) {
            if (awaited_.options.erase("pinned/" + resourceName(catalog, row)) > 0 && !rows.isPinned(row.key))
                rows.pinned.push_back(row.key);
            if (awaited_.options.erase("hidden/" + resourceName(catalog, row)) > 0)
                rows.hidden.insert(row.key);
        }
        rows.open.merge(takeFolds(catalog, awaited_.options));
        const std::vector<ThreadId> moved = findThreads(catalog, awaited_.order, likenessFor(model_));
        if (std::find(moved.begin(), moved.end(), ThreadId::None) != moved.end())
            return;
        awaited_.order.clear();
        const std::string& sides = awaited_.options[movesKey];
        for (std::size_t i = 0; i < std::min(sides.size(), moved.size() / 2); ++i)
            rows.moves.push_back({RowKey::of(moved[2 * i]), RowKey::of(moved[2 * i + 1]), sides[i] == 'b'});
    });
    ViewSettings now = describe();
    known_->pinned = std::move(now.pinned);
    known_->hidden = std::move(now.hidden);
    known_->order = std::move(now.order);
    known_->options.merge(now.options);
}

std::vector<RowKey> ViewKeeper::takeFound(std::vector<ThreadKey>& keys) {
    std::vector<RowKey> rows;
    const std::vector<ThreadId> threads = findThreads(*model_.catalog(), keys, likenessFor(model_));
    const std::vector<ThreadKey> asked = std::exchange(keys, {});
    for (std::size_t i = 0; i < asked.size(); ++i) {
        if (threads[i] == ThreadId::None) {
            keys.push_back(asked[i]);
            continue;
        }
        rows.push_back(RowKey::of(threads[i]));
        if (std::vector<ThreadKey>& saved = keys_[threads[i]]; std::ranges::count(saved, asked[i]) == 0)
            saved.push_back(asked[i]);
    }
    return rows;
}

const std::vector<ThreadKey>& ViewKeeper::keysOf(ThreadId thread) {
    std::vector<ThreadKey>& keys = keys_[thread];
    if (keys.empty())
        keys.push_back(keyOf(*model_.catalog(), thread, model_.extent().begin));
    return keys;
}

ViewSettings ViewKeeper::describe() {
    const RowCatalog& catalog = *model_.catalog();
    const RowOptions& rows = model_.rowOptions();
    ViewSettings view{.filter = model_.filter().filter().text(), .symbolPaths = model_.symbolPaths()};
    if (!model_.showsAll())
        view.range = model_.visibleRange();
    if (model_.cursor())
        view.cursor = model_.cursor()->time;

    const auto note = [&](RowKey row, std::vector<ThreadKey>& threads, const char* prefix) {
        if (model_.threadRow(threadOf(row)))
            std::ranges::copy(keysOf(threadOf(row)), std::back_inserter(threads));
        for (const ResourceRow& resource : catalog.resources) {
            if (resource.key == row)
                view.options[prefix + resourceName(catalog, resource)] = "yes";
        }
    };
    for (const RowKey row : rows.pinned)
        note(row, view.pinned, "pinned/");
    for (const RowKey row : rows.hidden)
        note(row, view.hidden, "hidden/");
    for (const auto& [row, isOpen] : rows.open)
        if (const std::string name = foldName(catalog, row); !name.empty())
            view.options[std::string(foldPrefix) + name] = isOpen ? "open" : "closed";
    for (const RowMove& move : rows.moves) {
        if (!model_.threadRow(threadOf(move.row)) || !model_.threadRow(threadOf(move.anchor)))
            continue;
        view.order.push_back(keysOf(threadOf(move.row)).front());
        view.order.push_back(keysOf(threadOf(move.anchor)).front());
        view.options[movesKey] += move.below ? 'b' : 'a';
    }

    view.options[orderKey] = orderNames[raw(rows.order)];
    view.options[groupingKey] = groupingNames[raw(rows.grouping)];
    for (const auto& [key, isOn] :
         {std::pair(hideIdleKey, rows.hideIdle), std::pair(onlyMatchingKey, rows.onlyMatching),
          std::pair(wallClockKey, model_.axis().wallClock)}) {
        if (isOn)
            view.options[key] = "yes";
    }
    return view;
}

void ViewKeeper::save() {
    if (!known_ || isRestoring_)
        return;
    const ViewSettings now = describe();
    if (now != *known_)
        model_.work().updateView(
            [before = std::exchange(*known_, now), now](ViewSettings& saved) { merge(saved, before, now); });
}

} // namespace weft
