#include "core/state/machine.hpp"

#include <algorithm>

namespace weft {

namespace {

/// Far above any device's queue. It bounds the state where completions are not recorded.
constexpr std::size_t maxRequests = 4096;

void add(std::vector<DiskRequest>& requests, const DiskRequest& request) {
    if (requests.size() == maxRequests)
        requests.erase(requests.begin());
    requests.push_back(request);
}

/// A flush or a command has no sectors, and no sector that its issue and completion agree on.
auto findRequest(std::vector<DiskRequest>& requests, const DiskEvent& event) {
    return std::ranges::find_if(requests, [&](const DiskRequest& request) {
        if (event.isPassthrough || request.isPassthrough)
            return event.isPassthrough == request.isPassthrough;
        if (event.sectors == 0 && request.totalSectors == 0 && event.operation == DiskOperation::Other)
            return request.operation == DiskOperation::Other;
        return request.sector == event.sector && request.operation == event.operation &&
               (event.sectors != 0 || request.sectors == 0);
    });
}

} // namespace

void Machine::apply(const DiskEvent& event) {
    Disk& disk = host_->disks[event.device];
    disk.name = event.name;
    Thread& thread = current();
    const bool ownRequest = thread.top().mode < Mode::Irq && thread.kind != ThreadKind::Idle;
    DiskRequest request{now_,
                        event.sector,
                        event.sectors,
                        event.sectors,
                        ownRequest ? thread.id : ThreadId::None,
                        event.operation,
                        event.isPassthrough};
    const auto issued = findRequest(disk.inFlight, event);

    switch (event.step) {
    case DiskEvent::Step::Insert: add(disk.queued, request); return;
    case DiskEvent::Step::Issue:
        if (const auto queued = findRequest(disk.queued, event); queued != disk.queued.end())
            request.requester = queued->requester;
        // With it go the requests that were merged into it.
        std::erase_if(disk.queued, [&](const DiskRequest& queued) {
            return queued.sector - event.sector < std::max<std::uint64_t>(event.sectors, 1) || queued.sectors == 0;
        });
        // The same request again has been requeued, if that is not recorded.
        if (!coverage().has(Subtopic::Requeues) && issued != disk.inFlight.end() && issued->sectors == event.sectors)
            disk.inFlight.erase(issued);
        add(disk.inFlight, request);
        break;
    case DiskEvent::Step::Requeue:
        if (issued != disk.inFlight.end()) {
            add(disk.queued, *issued);
            disk.inFlight.erase(issued);
        }
        break;
    case DiskEvent::Step::Complete:
        // A handler, or the thread that serves as one, wakes on the disk's behalf from here on.
        if (Frame& top = thread.top(); top.mode >= Mode::Irq || top.mode == Mode::Kernel) {
            top.reason = WakeReason::Disk;
            top.object = disk.name;
        }
        if (issued == disk.inFlight.end())
            return;
        if (event.sectors < issued->sectors) {
            issued->sector += event.sectors;
            issued->sectors -= event.sectors;
            return;
        }
        const auto bytes = static_cast<std::int64_t>(issued->totalSectors & 0xFFFFFFFF) * sectorSize;
        noteSpan(SpanKind::Disk, issued->requester, disk.name, issued->issued,
                 issued->operation == DiskOperation::Read    ? bytes
                 : issued->operation == DiskOperation::Write ? -bytes
                                                             : 0);
        disk.inFlight.erase(issued);
        break;
    }
    showDisk(event.device, disk);
}

void Machine::showDisk(std::uint32_t device, const Disk& disk) {
    const auto has = [&](DiskOperation operation) {
        return std::ranges::find(disk.inFlight, operation, &DiskRequest::operation) != disk.inFlight.end();
    };
    RowState state = disk.inFlight.empty() ? RowState::Absent : RowState::OtherIo;
    if (has(DiskOperation::Read))
        state = has(DiskOperation::Write) ? RowState::ReadingAndWriting : RowState::Reading;
    else if (has(DiskOperation::Write))
        state = RowState::Writing;
    showRow({RowKind::Disk, raw(hostId_), device}, state, static_cast<std::uint32_t>(disk.inFlight.size()));
}

void Machine::setFrequency(std::uint32_t kHz) {
    cpu_->frequencyKHz = kHz;
    if (cpu_->id != CpuId::None)
        showRow({RowKind::Frequency, raw(cpu_->id)}, kHz == 0 ? RowState::Unknown : RowState::Level, kHz);
}

void Machine::setIdleLevel(std::int32_t level) {
    cpu_->idleLevel = std::max(level, -1);
    if (cpu_->id != CpuId::None)
        showRow({RowKind::IdleLevel, raw(cpu_->id)}, level < 0 ? RowState::Absent : RowState::Level,
                static_cast<std::uint32_t>(std::max(level, 0)));
}

} // namespace weft
