#include "core/search/match_finder.hpp"

#include "core/filter/expression.hpp"
#include "core/index/replay.hpp"
#include "core/state/bindings/bound_event.hpp"

namespace weft {

namespace {

/// Of one stream in one range. Past it, as in a trace whose clock stands still, a replay takes over.
constexpr std::size_t mostOpenBlocks = 64;

Event eventIn(const Index& index, StreamId stream, const Block& block, std::size_t run) {
    Event event;
    event.stream = stream;
    event.block = &block;
    event.run = &block.runs()[run];
    event.type = index.store.stream(stream).typeOf(event.run->code);
    event.host = index.bindings.of(stream).host;
    return event;
}

BoundEvent bound(const Index& index, const Event& event) {
    return {event, index.bindings.of(event.type), index.bindings.of(event.stream)};
}

bool readsMode(const Expression& expression) {
    return (expression.kind == Expression::Kind::Test && expression.subject.kind == SubjectKind::Mode) ||
           std::ranges::any_of(expression.operands, readsMode);
}

} // namespace

MatchFinder::MatchFinder(const Filter& filter, Detail detail)
    : evaluator_(filter), detail_(detail), matchesAll_(filter.matchesAll()),
      readsMode_(!matchesAll_ && readsMode(*filter.root())) {}

void MatchFinder::attach(const Index& index) {
    if (indexFile_.lock() == index.file && locator_.has_value() == index.complete)
        return;
    indexFile_ = index.file;
    scanned_.clear();
    locator_.reset();
    if (index.complete)
        locator_.emplace(index);
}

void MatchFinder::find(const Chunk& chunk, TimeRange range, Visitor visit) {
    const Index& index = chunk.index();
    range = {std::max(range.begin, index.range.begin), std::min(range.end, index.range.end)};
    if (index.events == 0 || range.end < range.begin)
        return;
    attach(index);
    if ((matchesAll_ && detail_ > Detail::Marks) || !scanRange(index, range))
        return replay(chunk, range, visit);

    found_.clear();
    TimeRange span{Timestamp::max(), Timestamp::min()};
    bool needsReplay = false;
    for (const auto& scanned : scanned_) {
        auto hit = std::ranges::lower_bound(scanned->hits, range.begin, {}, &Hit::time);
        for (; hit != scanned->hits.end() && hit->time <= range.end; ++hit) {
            found_.push_back({&*hit, scanned.get()});
            span = {std::min(span.begin, hit->time), std::max(span.end, hit->time)};
            needsReplay |= hit->needsReplay;
        }
    }
    if (needsReplay)
        return replay(chunk, span, visit);

    // They lie by stream and by place in the stream, which is how the merge breaks ties.
    if (detail_ > Detail::Marks)
        std::ranges::stable_sort(found_, {}, [](const Found& found) { return found.hit->time; });
    for (const auto& [hit, scanned] : found_) {
        Event event = eventOf(index, *scanned, *hit);
        if (detail_ == Detail::Records)
            event.position = locator_->positionOf({scanned->stream, scanned->number, hit->event, hit->time});
        if (!visit(event, nullptr))
            return;
    }
}

void MatchFinder::replay(const Chunk& chunk, TimeRange range, Visitor visit) {
    Replay& replay = chunk.replay();
    replay.seek(range.begin - Duration(1));
    while (const Event* event = replay.next(range.end)) {
        const bool matches = matchesAll_ || evaluator_.evaluate(chunk.index(), *event, Knowledge::Complete,
                                                                &replay.state()) == Verdict::Yes;
        if (matches && !visit(*event, &replay.state()))
            return;
        replay.apply();
    }
}

bool MatchFinder::scanRange(const Index& index, TimeRange range) {
    std::vector<std::unique_ptr<ScannedBlock>> earlier = std::exchange(scanned_, {});
    auto next = earlier.begin();
    for (std::size_t number = 0; number < index.store.streams().size(); ++number) {
        const auto stream = idAt<StreamId>(number);
        const std::vector<StoredBlock>& blocks = index.store.stream(stream).stored->blocks;
        const auto first = std::ranges::partition_point(
            blocks, [&](const StoredBlock& block) { return block.summary.range.end < range.begin; });
        for (auto block = first; block != blocks.end() && block->summary.range.begin <= range.end; ++block) {
            if (static_cast<std::size_t>(block - first) == mostOpenBlocks)
                return false;
            const auto key = std::pair(stream, static_cast<std::uint32_t>(block - blocks.begin()));
            for (; next != earlier.end() && std::pair((*next)->stream, (*next)->number) < key; ++next)
                spare_.push_back(std::move(*next));
            if (next != earlier.end() && std::pair((*next)->stream, (*next)->number) == key) {
                scanned_.push_back(std::move(*next++));
                continue;
            }
            if (spare_.empty())
                spare_.push_back(std::make_unique<ScannedBlock>());
            ScannedBlock& scanned = *spare_.back();
            std::tie(scanned.stream, scanned.number) = key;
            scanned.hits.clear();
            if (selectRows(index, stream, scanned.number))
                collectHits(index, scanned);
            scanned_.push_back(std::move(spare_.back()));
            spare_.pop_back();
        }
    }
    std::move(next, earlier.end(), std::back_inserter(spare_));
    return true;
}

/// Opens the block as far as it takes to rule it out, and tells whether rows are left.
bool MatchFinder::selectRows(const Index& index, StreamId stream, std::uint32_t number) {
    const StoredBlock& stored = index.store.stream(stream).stored->blocks[number];
    if (stored.summary.events == 0)
        return false;
    block_.openContents(*index.store.stream(stream).trace, stored);
    verdicts_.assign(stored.summary.items, Verdict::No);
    runStarts_.assign(1, 0);
    evaluator_.narrowTo({});
    bool canNarrow = locator_ && locator_->knowsOwners(stream);
    bool isOpen = false;
    bool hasRows = false;
    for (std::size_t run = 0; run < block_.runs().size(); ++run) {
        const auto verdicts = std::span(verdicts_).subspan(runStarts_.back(), block_.runs()[run].items);
        runStarts_.push_back(runStarts_.back() + block_.runs()[run].items);
        if (block_.runs()[run].code < firstEventCode)
            continue;
        Event event = eventIn(index, stream, block_, run);
        if (!bound(index, event).has(Role::OwnCpu))
            event.cpu = bound(index, event).cpu();
        Verdict verdict = evaluator_.evaluate(index, event, Knowledge::Cpu);
        if (verdict == Verdict::Maybe && canNarrow && evaluator_.readsThread(index, event)) {
            canNarrow = false;
            evaluator_.narrowTo(locator_->possibleThreadsIn(stream, number));
            verdict = evaluator_.evaluate(index, event, Knowledge::Cpu);
        }
        if (verdict == Verdict::No)
            continue;
        if (!std::exchange(isOpen, true))
            block_.openValues();
        if (verdict == Verdict::Yes || !evaluator_.readsFields(index, event)) {
            std::ranges::fill(verdicts, verdict);
            hasRows = true;
            continue;
        }
        evaluator_.select(index, event, rows_);
        for (const Evaluator::Row& row : rows_)
            verdicts[row.row] = row.verdict;
        hasRows |= !rows_.empty();
    }
    return hasRows;
}

void MatchFinder::collectHits(const Index& index, ScannedBlock& scanned) {
    block_.openOrder();
    std::swap(block_, scanned.block);
    const bool knowsOwners = locator_ && locator_->knowsOwners(scanned.stream);
    const Knowledge wanted = detail_ == Detail::Marks ? Knowledge::Time : Knowledge::Comm;
    std::uint16_t events = 0;
    for (const Block::Item& item : scanned.block.items()) {
        const std::uint32_t code = scanned.block.runs()[item.run].code;
        const std::uint16_t number = events;
        events += code >= firstEventCode ? 1 : 0;
        Verdict verdict = verdicts_[runStarts_[item.run] + item.row];
        if (verdict == Verdict::No)
            continue;

        Hit hit{item.time, static_cast<std::uint16_t>(item.run), static_cast<std::uint16_t>(item.row), number};
        const EventLocator::Place place{scanned.stream, scanned.number, number, item.time};
        hit.owner = knowsOwners ? locator_->ownerOf(place) : EventLocator::Owner{.knowledge = Knowledge::Time};
        if (readsMode_ && hit.owner.knowledge == Knowledge::Comm) {
            hit.owner.mode = locator_->modeOf(place);
            hit.owner.knowledge = Knowledge::Mode;
        }
        if (verdict == Verdict::Maybe) {
            // Its name or TID changes about now. Mostly the filter says the same of the old and the new.
            if (knowsOwners && hit.owner.knowledge < Knowledge::Comm)
                evaluator_.narrowTo(locator_->possibleThreadsFor(hit.owner.id, {item.time, item.time}));
            verdict = evaluator_.evaluate(index, eventOf(index, scanned, hit), hit.owner.knowledge);
        }
        if (verdict == Verdict::No)
            continue;
        hit.needsReplay = !knowsOwners || verdict == Verdict::Maybe || hit.owner.knowledge < wanted ||
                          (detail_ >= Detail::Texts &&
                           index.bindings.of(index.store.stream(scanned.stream).typeOf(code)).usesDescriptors());
        scanned.hits.push_back(hit);
    }
}

Event MatchFinder::eventOf(const Index& index, const ScannedBlock& scanned, const Hit& hit) {
    Event event = eventIn(index, scanned.stream, scanned.block, hit.run);
    event.time = hit.time;
    event.row = hit.row;
    event.cpu = bound(index, event).cpu();
    thread_.id = hit.owner.id;
    thread_.tid = hit.owner.tid;
    thread_.name = hit.owner.name;
    thread_.top().mode = hit.owner.mode;
    event.thread = thread_.isKnown() ? &thread_ : nullptr;
    return event;
}

} // namespace weft
