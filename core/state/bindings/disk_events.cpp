#include "core/state/bindings/disk_events.hpp"

namespace weft {

namespace {

// LTTng's mask for the kernel's letters.
constexpr std::int64_t write = 1;
constexpr std::int64_t discard = 2;
constexpr std::int64_t read = 4;

DiskOperation operationOf(const BoundEvent& event) {
    if (event.has(Role::Kind))
        return event.integer(Role::Kind) & 1 ? DiskOperation::Write : DiskOperation::Read;
    if (event.integer(Role::Size) == 0)
        return DiskOperation::Other;
    if (event.binding.flagsAreText) {
        const std::string_view flags = event.text(Role::Flags).substr(0, 2);
        return flags.find('W') != std::string_view::npos   ? DiskOperation::Write
               : flags.find('R') != std::string_view::npos ? DiskOperation::Read
                                                           : DiskOperation::Other;
    }
    const std::int64_t flags = event.integer(Role::Flags);
    return flags & discard ? DiskOperation::Other
           : flags & write ? DiskOperation::Write
           : flags & read  ? DiskOperation::Read
                           : DiskOperation::Other;
}

/// The kernel gives it the letter N, and LTTng no bit of an operation.
bool isPassthrough(const BoundEvent& event) {
    constexpr std::int64_t flush = 1 << 8;
    constexpr std::int64_t preflush = 1 << 10;
    const auto sector = static_cast<std::int32_t>(event.integer(Role::Address));
    if (sector != 0 && sector != -1)
        return false;
    if (event.binding.flagsAreText)
        return event.text(Role::Flags).starts_with('N');
    return event.has(Role::Flags) && (event.integer(Role::Flags) & (write | discard | read | flush | preflush)) == 0;
}

DiskEvent::Step stepOf(Meaning meaning) {
    switch (meaning) {
    case Meaning::DiskInsert: return DiskEvent::Step::Insert;
    case Meaning::DiskRequeue: return DiskEvent::Step::Requeue;
    case Meaning::DiskComplete: return DiskEvent::Step::Complete;
    default: return DiskEvent::Step::Issue;
    }
}

} // namespace

std::optional<DiskEvent> diskEventOf(const BoundEvent& event) {
    const auto device = static_cast<std::uint32_t>(event.integer(Role::Device));
    // Commands to a device that is no disk, such as polls of an empty drive, have the number 0.
    if (event.has(Role::Device) && device == 0)
        return std::nullopt;
    const bool isFlush =
        event.integer(Role::Size) == 0 && static_cast<std::int32_t>(event.integer(Role::Address)) == -1;
    if (isFlush && !event.stream.profile->tellsEndOfFlushes)
        return std::nullopt;
    DiskEvent request{.step = stepOf(event.binding.meaning), .device = device, .isPassthrough = isPassthrough(event)};
    if (!request.isPassthrough) {
        request.sector = static_cast<std::uint64_t>(event.integer(Role::Address));
        request.sectors = static_cast<std::uint64_t>(event.integer(Role::Size));
        request.operation = operationOf(event);
    }
    return request;
}

} // namespace weft
