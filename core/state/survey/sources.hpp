#pragma once

#include "core/state/bindings/bindings.hpp"
#include "core/state/survey/notes.hpp"

namespace weft {

/// One channel's recording of one CPU.
enum class SourceId : std::uint32_t { None = 0xFFFFFFFF };

/// Something that starts or stops a source, or several.
struct SourceChange {
    enum class Kind : std::uint8_t {
        Stream,     ///< One of the source's streams covers the time.
        Loss,       ///< The source loses events, and says so.
        Hole,       ///< The source lacks events, and only what follows shows it.
        Resumes,    ///< Should the source be whole from here on, its CPU runs `thread`.
        Trace,      ///< The trace `subject` records.
        CallsPause, ///< The trace `subject` records no system calls, and perhaps nothing else but `rest`.
        UnknownCpu, ///< The CPU `subject`, which has no events, is in use.
    };

    Moment at;
    Kind kind = Kind::Stream;
    /// A SourceId, unless the kind says otherwise.
    std::uint32_t subject = 0;
    bool begins = true;
    Mention thread;
    Coverage rest;
};

/// Follows which sources are recording, and tells what that leaves out on each CPU. A copy can look ahead.
class Sources {
public:
    struct Source {
        std::size_t channel = 0;
        CpuId cpu = CpuId::None;
        std::int32_t streams = 0;
        std::int32_t losses = 0;
        std::int32_t holes = 0;
        std::optional<Position> resumesAt;
        Mention thread;
    };

    Sources(const EventStore& store, const Bindings& bindings);

    std::span<const Source> all() const { return sources_; }
    const Source& operator[](SourceId id) const { return sources_[raw(id)]; }
    SourceId of(StreamId stream) const { return sourceOfStream_[raw(stream)]; }
    bool knows(HostId host, CpuId cpu) const { return hosts_[raw(host)].cpus.contains(cpu); }

    /// Goes from `begin` through the changes, which are in order, and tells each change of a coverage or a gap.
    /// `channels` is what each channel records.
    std::vector<Note> follow(Moment begin, std::span<const SourceChange> changes, std::span<const Coverage> channels);
    /// What follow() would have told if all had been whole before `begin`.
    std::vector<Note> preview(Moment begin, std::span<const SourceChange> changes,
                              std::span<const Coverage> channels) const;

private:
    struct CpuSources {
        std::vector<SourceId> sources;
        /// As last told.
        std::optional<CpuGap> gap;
    };

    struct HostSources {
        /// With CpuId::None for streams that have no CPU.
        std::map<CpuId, CpuSources> cpus;
        /// As last told.
        std::optional<Coverage> coverage;
        /// What each CPU should have now, and whether the host has switches at any time.
        Topics expected;
        bool hasSwitches = false;
    };

    SourceId obtain(std::size_t channel, CpuId cpu);
    const TracerProfile& profileOf(std::size_t channel) const;
    bool records(std::size_t channel) const;
    Coverage coverageOf(std::size_t channel) const;
    void apply(const SourceChange& change);
    void reviewHost(HostId host, Moment at);
    void reviewCpu(HostId host, CpuId cpu, Moment at);

    const Bindings* bindings_;
    std::vector<Source> sources_;
    std::vector<SourceId> sourceOfStream_;
    std::vector<HostSources> hosts_;
    /// By trace.
    std::vector<bool> recording_;
    std::vector<std::optional<Coverage>> restInPause_;
    // During follow().
    std::span<const Coverage> channels_;
    std::vector<Note> notes_;
};

} // namespace weft
