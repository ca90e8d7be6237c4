#pragma once

#include "core/decoder/ftrace/library.hpp"
#include "core/decoder/ftrace/saved_texts.hpp"
#include "core/decoder/stream_writer.hpp"

namespace weft::ftrace {

/// The event formats of a file, and for each the way from a record's bytes to a block's fields.
class RecordLayouts {
public:
    RecordLayouts(tep_handle* formats, KernelStrings strings);

    /// Those of one channel, named `system:event`.
    const std::vector<EventType>& types() const { return types_; }

    /// Returns false, and may have written a part, if the record fits no format. `formats` is any handle on the file.
    bool write(tep_handle* formats, tep_record& record, Timestamp time, std::uint32_t firstType, StreamWriter& writer);

private:
    enum class Shape : std::uint8_t { Integer, Text, Array, KernelString, Symbol, Message };
    enum class Place : std::uint8_t { Fixed, Rest, Counted, Pointed, PointedRelative };

    struct Field {
        Shape shape = Shape::Integer;
        Place place = Place::Fixed;
        bool isSigned = false;
        std::uint32_t offset = 0;
        std::uint32_t bytes = 0;
        std::uint32_t elementBytes = 1;
        /// For Counted: where the number of elements lies.
        std::uint32_t countOffset = 0;
    };

    struct Layout {
        std::uint32_t typeIndex = 0;
        std::vector<Field> fields;
    };

    static Field planField(const tep_event& event, const tep_format_field& field);
    void addFormat(const tep_event& event);
    std::optional<std::string_view> locate(const Field& field, std::string_view record) const;
    std::string_view arrayText(const Field& field, std::string_view bytes);
    std::string_view kernelString(std::uint64_t address);
    std::string_view messageText(tep_handle* formats, tep_record& record);

    bool bigEndian_;
    KernelStrings strings_;
    std::vector<EventType> types_;
    absl::flat_hash_map<std::uint64_t, Layout> layouts_;
    std::string text_;
};

} // namespace weft::ftrace
