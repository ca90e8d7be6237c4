#pragma once

#include "core/state/bindings/binding.hpp"
#include "core/state/bindings/tracer_profile.hpp"
#include "core/state/name_table.hpp"
#include "core/store/event_store.hpp"

namespace weft {

/// What the open traces' streams and event types mean. Tracers' names appear in this folder and nowhere else.
class Bindings {
public:
    struct Stream {
        HostId host{};
        /// None if its packets name none.
        CpuId cpu = CpuId::None;
        const TracerProfile* profile = nullptr;
        /// What its channel records.
        Topics topics;
        /// It is a kernel's, and the host's switches are recorded.
        bool switchesTellThread = false;
    };

    Bindings(const EventStore& store, NameTable& names);
    Bindings(const Bindings&) = delete;
    Bindings& operator=(const Bindings&) = delete;

    const Binding& of(TypeId type) const { return types_[raw(type)]; }
    const Stream& of(StreamId stream) const { return streams_[raw(stream)]; }

    // By index of the trace.
    const TracerProfile& profile(std::size_t trace) const { return profiles_[trace]; }
    HostId hostOfTrace(std::size_t trace) const { return hostOfTrace_[trace]; }

    // By HostId. Names are distinct, and empty only for a single host that is not named.
    const std::vector<std::string>& hostNames() const { return hostNames_; }
    std::span<const Coverage> coverage() const { return coverage_; }

private:
    void assignHosts(const EventStore& store);
    void reconcile(HostId host, const std::vector<Binding*>& types);

    std::vector<TracerProfile> profiles_;
    std::vector<HostId> hostOfTrace_;
    std::vector<std::string> hostNames_;
    std::vector<Coverage> coverage_;
    std::vector<Binding> types_;
    std::vector<Stream> streams_;
};

/// "irq 7", "8:16": what a number is called until the trace names it. For NameTable::numbered().
std::string placeholderFor(Numbering numbering, std::int64_t number);

} // namespace weft
