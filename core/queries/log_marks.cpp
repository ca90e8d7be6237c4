#include "core/queries/log_marks.hpp"

#include "core/base/text.hpp"
#include "core/filter/letters.hpp"
#include "core/search/match_finder.hpp"
#include "core/search/stretches.hpp"
#include "core/search/type_filter.hpp"

namespace weft {

namespace {

constexpr std::size_t longestText = 300;

std::string lineOf(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("\r\n") + 1);
    if (text.size() <= longestText)
        return printable(text);
    return printable(text.substr(0, letterStart(text, longestText))) + "…";
}

class LogMarkJob : public Job {
public:
    LogMarkJob(MarkQuery query, Receiver<std::vector<LogMark>> receive)
        : query_(std::move(query)), walk_(query_.range), receive_(std::move(receive)) {
        for (const RowKey row : query_.rows)
            if (row.kind == RowKind::Thread)
                latest_[ThreadId{row.owner}] = std::nullopt;
    }

    bool step(Chunk& chunk) override {
        if (!finder_ && query_.width > 0 && !latest_.empty()) {
            const auto isLog = [](const EventType&, const Binding& type) { return type.meaning == Meaning::LogLine; };
            if (const std::optional<Filter> filter = filterForTypes(chunk.index(), isLog))
                finder_.emplace(*filter, MatchFinder::Detail::Records);
        }
        while (finder_ && walk_.advance(chunk.index(), [&](TimeRange range) { collect(chunk, range); }))
            if (chunk.timeIsUp())
                return false;
        chunk.deliver(receive_, std::move(marks_));
        return true;
    }

private:
    void collect(const Chunk& chunk, TimeRange range) {
        finder_->find(chunk, range, [&](const Event& event, const State*) {
            const Binding& binding = chunk.index().bindings.of(event.type);
            const auto row = event.thread ? latest_.find(event.thread->id) : latest_.end();
            // After a rebuild of the index, a stretch comes again.
            if (binding.meaning != Meaning::LogLine || row == latest_.end() || event.position < next_)
                return true;
            std::optional<std::size_t>& latest = row->second;
            if (latest && query_.pixelOf(marks_[*latest].time) == query_.pixelOf(event.time)) {
                ++marks_[*latest].count;
            } else {
                marks_.push_back(
                    {row->first, event.position, event.time, lineOf(event.text(binding.field(Role::Name)))});
                latest = marks_.size() - 1;
            }
            next_ = event.position + 1;
            return true;
        });
    }

    MarkQuery query_;
    StretchWalk walk_;
    Receiver<std::vector<LogMark>> receive_;
    std::optional<MatchFinder> finder_;
    std::vector<LogMark> marks_;
    /// Each wanted thread's last mark.
    absl::flat_hash_map<ThreadId, std::optional<std::size_t>> latest_;
    Position next_{};
};

} // namespace

Ticket requestLogMarks(Scheduler& scheduler, MarkQuery query, Receiver<std::vector<LogMark>> receive) {
    return scheduler.submit(std::make_unique<LogMarkJob>(std::move(query), std::move(receive)), Priority::Background);
}

} // namespace weft
