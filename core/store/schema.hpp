#pragma once

#include "core/base/time.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What an importer says about a trace before it delivers the events.

namespace weft {

enum class FieldKind : std::uint8_t {
    Unsigned, ///< Also booleans, bit arrays and unsigned enumerations.
    Signed,
    Real, ///< Stored as the bits of a double.
    Text,
    Json, ///< An array, structure, variant, option or blob, stored as JSON text.
};

enum class FieldScope : std::uint8_t { Payload, Context };

/// The name of the values from `low` to `high`. Those of a signed field are stored as their bits.
struct EnumLabel {
    std::string name;
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(name, low, high);
    }
};

/// The name of a flag in an integer field.
struct BitName {
    std::string name;
    std::uint64_t mask = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(name, mask);
    }
};

struct FieldType {
    std::string name;
    FieldKind kind = FieldKind::Unsigned;
    FieldScope scope = FieldScope::Payload;
    /// The trace asks for hexadecimal. For a Json field this concerns the elements of an array.
    bool hexadecimal = false;
    std::vector<EnumLabel> labels;
    /// For the `prev_state` of a switch, if the trace says what its bits mean: the kernel's letters, and "+" for the
    /// bit of a preemption.
    std::vector<BitName> bitNames;

    bool isInteger() const { return kind == FieldKind::Unsigned || kind == FieldKind::Signed; }

    template <class Archive>
    void serialize(Archive& archive) {
        archive(name, kind, scope, hexadecimal, labels, bitNames);
    }
};

struct EventType {
    std::string name;
    std::vector<FieldType> fields;
    /// The index in `TraceDescription::channels` of the channel that can hold events of this type.
    std::uint32_t channel = 0;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(name, fields, channel);
    }
};

/// Events in time order, usually of one CPU and one channel.
struct StreamDescription {
    /// Its file, or the first of them.
    std::string path;
    std::uint32_t channel = 0;
    std::optional<std::uint32_t> cpu;
    std::uint64_t bytes = 0;
    /// About what time it covers, if that is known before it is decoded.
    std::optional<TimeRange> expectedRange;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(path, channel, cpu, bytes, expectedRange);
    }
};

struct TraceDescription {
    std::string path;
    /// For people: "CTF 1.8".
    std::string format;
    /// What the tracer noted about itself and the machine, under its own keys; numbers in decimal.
    std::map<std::string, std::string> environment;
    /// Names the clock, and with LTTng one boot of one machine. Empty if the trace does not.
    std::string clockIdentity;
    bool clockIsWallTime = false;
    /// Whether the format can tell that events were lost.
    bool reportsLosses = false;
    /// Groups of streams that share their event types.
    std::vector<std::string> channels;
    std::vector<EventType> types;
    std::vector<StreamDescription> streams;
    /// By TID, the names that the tracer saved beside the events: each is the last that it saw of that TID.
    std::map<std::int32_t, std::string> threadNames;

    template <class Archive>
    void serialize(Archive& archive) {
        archive(path, format, environment, clockIdentity, clockIsWallTime, reportsLosses, channels, types, streams,
                threadNames);
    }
};

/// A place in a stream where its record of events breaks off or resumes. Markers are not events and have no Position.
enum class Marker : std::uint8_t {
    StreamBegins, ///< Nothing is known of the time before.
    StreamEnds,   ///< Nothing is known of the time after.
    LossBegins,   ///< Events are missing from here on: discarded by the tracer, or unreadable.
    LossEnds,
};

} // namespace weft
