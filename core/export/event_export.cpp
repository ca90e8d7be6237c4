#include "core/export/event_export.hpp"

#include "core/export/event_lines.hpp"
#include "core/scheduler/pacing.hpp"
#include "core/search/match_finder.hpp"
#include "core/search/stretches.hpp"

namespace weft {

namespace {

/// Small enough to stay in the processor's cache.
constexpr std::size_t writeSize = 64 << 10;

class ExportJob : public Job {
public:
    ExportJob(EventExport query, Receiver<std::uint64_t> receive)
        : query_(std::move(query)), receive_(std::move(receive)), walk_(query_.range), lines_(query_.format),
          finder_(query_.filter,
                  query_.format == OutputFormat::Text ? MatchFinder::Detail::Texts : MatchFinder::Detail::Values) {
        lines_.appendHeader(text_);
        whole_ = text_.size();
    }

    bool step(Chunk& chunk) override {
        text_.resize(whole_);
        bool more = wantsMore();
        while (more && !chunk.timeIsUp())
            more = walk_.advance(chunk.index(), [&](TimeRange range) { exportRange(chunk, range); }) && wantsMore();
        write();
        if (more && query_.onProgress && pace_.isDue())
            chunk.deliver(query_.onProgress, walk_.progress());
        if (!more)
            chunk.deliver(receive_, events_);
        return !more;
    }

private:
    bool wantsMore() const { return accepted_ && events_ < query_.limit; }

    void exportRange(const Chunk& chunk, TimeRange range) {
        // After a rebuild of the index, a stretch comes again.
        std::uint64_t number = eventsBeforeStretch_;
        finder_.find(chunk, range, [&](const Event& event, const State* state) {
            if (number++ < events_)
                return true;
            lines_.append(text_, chunk.index(), event, state);
            whole_ = text_.size();
            ++events_;
            if (whole_ >= writeSize)
                write();
            return wantsMore();
        });
        eventsBeforeStretch_ = events_;
    }

    void write() {
        accepted_ = accepted_ && (text_.empty() || query_.write(text_));
        text_.clear();
        whole_ = 0;
    }

    EventExport query_;
    Receiver<std::uint64_t> receive_;
    StretchWalk walk_;
    EventLines lines_;
    MatchFinder finder_;
    Pace pace_;
    std::string text_;
    /// The part of `text_` that is whole lines.
    std::size_t whole_ = 0;
    std::uint64_t events_ = 0;
    std::uint64_t eventsBeforeStretch_ = 0;
    bool accepted_ = true;
};

} // namespace

Ticket requestEventExport(Scheduler& scheduler, EventExport query, Receiver<std::uint64_t> receive) {
    return scheduler.submit(std::make_unique<ExportJob>(std::move(query), std::move(receive)), Priority::Background);
}

} // namespace weft
