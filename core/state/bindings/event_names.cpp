#include "core/state/bindings/event_names.hpp"

#include "core/state/bindings/call_rules.hpp"
#include "core/state/bindings/kernel_names.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <seccomp.h>

#include <charconv>

namespace weft {

namespace {

struct SoftIrqVector {
    std::string_view name;
    WakeReason reason = WakeReason::Interrupt;
};

constexpr std::array<SoftIrqVector, 10> softIrqVectors{{{"HI"},
                                                        {"TIMER", WakeReason::Timer},
                                                        {"NET_TX", WakeReason::Network},
                                                        {"NET_RX", WakeReason::Network},
                                                        {"BLOCK", WakeReason::Disk},
                                                        {"IRQ_POLL"},
                                                        {"TASKLET"},
                                                        {"SCHED"},
                                                        {"HRTIMER", WakeReason::Timer},
                                                        {"RCU"}}};

/// Kernels of LTTng 0.x's time agree with today's up to this vector.
constexpr std::int64_t lastStableVector = 4;
constexpr std::int64_t x86LocalTimer = 239;

/// Empty if the architecture or the number is not known.
std::string syscallName(std::string architecture, std::int64_t number) {
    // LTTng does not tell the architecture. Since Linux 5.1 new calls have the same number on all of them.
    constexpr std::int64_t firstCommonNumber = 424;
    if (architecture.empty() && number >= firstCommonNumber)
        architecture = "aarch64";
    else if (architecture.starts_with('i') && architecture.ends_with("86"))
        architecture = "x86";
    else if (architecture.starts_with("arm"))
        architecture = architecture == "arm64" ? "aarch64" : "arm";
    const std::uint32_t token = seccomp_arch_resolve_name(architecture.c_str());
    if (token == 0 || number < 0)
        return {};
    const std::unique_ptr<char, void (*)(void*)> name(seccomp_syscall_resolve_num_arch(token, static_cast<int>(number)),
                                                      std::free);
    return name ? name.get() : "";
}

/// The name that the number has on every kernel of this kind, or none.
std::string conventionalName(Numbering numbering, std::int64_t number, const TracerProfile& profile) {
    const bool hasTables = profile.tracer == Tracer::Ltt;
    if (numbering == Numbering::Syscall && !hasTables)
        return syscallName(profile.architecture, number);
    if (numbering == Numbering::CompatSyscall && !profile.architecture.empty())
        return syscallName(profile.architecture == "x86_64"    ? "x86"
                           : profile.architecture == "aarch64" ? "arm"
                                                               : profile.architecture,
                           number);
    if (numbering == Numbering::SoftIrq && number >= 0 &&
        number < (hasTables ? lastStableVector + 1 : std::ssize(softIrqVectors)))
        return std::string(softIrqVectors[number].name);
    return numbering == Numbering::Irq && hasTables && number == x86LocalTimer ? "local_timer" : "";
}

} // namespace

NameId EventNames::internText(const BoundEvent& event, std::uint64_t number) {
    const Block& source = *event.stored.block;
    const NameId name = names_->intern(source.text(number));
    BlockNames& block = blocks_[raw(event.stored.stream)];
    if (std::exchange(block.serial, source.serial()) != source.serial())
        block.names.assign(source.texts().size(), NameId::None);
    return block.names[number] = name;
}

EventNames::Named EventNames::entered(const BoundEvent& event, Numbering numbering) {
    const Binding& binding = event.binding;
    if (binding.name != NameId::None)
        return {binding.name, binding.call, binding.reason};
    const std::int64_t number = event.integer(Role::Number, -1);
    const NameId name = text(event, Role::Name);
    const auto [entry, isNew] = entered_.try_emplace({event.stored.type, numbering, number, name});
    if (isNew)
        entry->second = resolve(event, numbering, number, names_->text(name));
    return entry->second;
}

EventNames::Named EventNames::resolve(const BoundEvent& event, Numbering numbering, std::int64_t number,
                                      std::string_view text) {
    const TracerProfile& profile = *event.stream.profile;
    Named named{.reason = event.binding.reason};
    std::string name = text.empty() ? conventionalName(numbering, number, profile) : std::string(text);
    if (numbering == Numbering::Syscall || numbering == Numbering::CompatSyscall) {
        named.call = findCallRule(name);
    } else if (numbering == Numbering::SoftIrq && !name.empty()) {
        named.reason = softIrqVectors[number].reason;
    } else if (numbering == Numbering::Irq) {
        named.reason = profile.tracer == Tracer::Ltt && number == 0 ? WakeReason::Timer : reasonOfIrq(name);
        if (!name.empty())
            name = fmt::format("{} (IRQ {})", name, number);
    } else if (numbering == Numbering::Trap) {
        named.reason = WakeReason::Unknown;
    }
    named.name = name.empty() ? numbered(event, numbering, number) : names_->intern(name);
    return named;
}

NameId EventNames::numbered(const BoundEvent& event, Numbering numbering, std::int64_t number) {
    return names_->numbered(event.stream.host, placeholderFor(numbering, number));
}

void EventNames::define(const BoundEvent& event) {
    const Numbering numbering = event.binding.numbering;
    const std::int64_t number = event.integer(Role::Number);
    // Symbols come as "sys_write+0x0/0x9d".
    std::string_view name = event.text(Role::Name);
    name = name.substr(0, name.find("+0x"));
    if (numbering == Numbering::Syscall && name.starts_with("sys_"))
        name.remove_prefix(4);
    const bool showsNumber = numbering == Numbering::Irq && !name.empty();
    names_->define(numbered(event, numbering, number), showsNumber ? fmt::format("{} (IRQ {})", name, number) : name);
}

NameId EventNames::peer(const BoundEvent& event) {
    if (event.integer(Role::Family) == AF_UNIX)
        return names_->intern("unix socket");
    const bool isV6 = event.integer(Role::Family) == AF_INET6;
    const IntegerList parts = integersIn(event.text(isV6 ? Role::Ipv6 : Role::Ipv4));
    if (parts.size() != (isV6 ? 8 : 4))
        return NameId::None;
    std::vector<std::uint8_t> bytes;
    for (const std::int64_t part : parts) {
        if (isV6)
            bytes.push_back(static_cast<std::uint8_t>(part >> 8));
        bytes.push_back(static_cast<std::uint8_t>(part));
    }
    std::array<char, INET6_ADDRSTRLEN> address{};
    inet_ntop(isV6 ? AF_INET6 : AF_INET, bytes.data(), address.data(), address.size());
    return names_->intern(
        fmt::format(fmt::runtime(isV6 ? "[{}]:{}" : "{}:{}"), address.data(), event.integer(Role::Port)));
}

std::string nameOfNumber(const NameTable& names, Numbering numbering, std::int64_t number,
                         const Bindings::Stream& stream) {
    if (std::string name = conventionalName(numbering, number, *stream.profile);
        !name.empty() || stream.profile->tracer != Tracer::Ltt)
        return name;
    const std::string placeholder = placeholderFor(numbering, number);
    const auto name = names.findNumbered(stream.host, placeholder);
    return name && names.text(*name) != placeholder ? std::string(names.text(*name)) : "";
}

IntegerList integersIn(std::string_view json) {
    IntegerList integers;
    const char* const end = json.data() + json.size();
    for (const char* next = json.data(); next != end && *next == (integers.empty() ? '[' : ',');) {
        const bool isNegative = ++next != end && *next == '-';
        std::uint64_t magnitude = 0;
        const auto [after, error] = std::from_chars(next + (isNegative ? 1 : 0), end, magnitude);
        if (error != std::errc())
            break;
        integers.push_back(static_cast<std::int64_t>(isNegative ? 0 - magnitude : magnitude));
        next = after;
    }
    return integers;
}

} // namespace weft
