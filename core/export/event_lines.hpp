#pragma once

#include "core/export/event_export.hpp"
#include "core/wording/field_text.hpp"

namespace weft {

/// Lays events out as lines of text, JSON or CSV. It serves one set of traces.
class EventLines {
public:
    explicit EventLines(OutputFormat format) : format_(format) {}

    void appendHeader(std::string& out) const;
    /// `state` is as for FieldText.
    void append(std::string& out, const Index& index, const Event& event, const State* state);

private:
    struct Field {
        /// What stands before the value.
        std::string label;
        FieldText text;
    };

    /// The parts of a line that depend on the type alone.
    struct Layout {
        std::string name;
        std::vector<Field> fields;
    };

    Layout& layoutOf(const Index& index, TypeId type);
    /// The host, CPU and thread.
    const std::string& originOf(const Index& index, const Event& event);
    void appendText(std::string& out, const Index& index, const Event& event, const State* state);
    void appendJsonFields(std::string& out, const Index& index, const Event& event, FieldScope scope);

    OutputFormat format_;
    /// By TypeId.
    std::vector<std::optional<Layout>> layouts_;
    absl::flat_hash_map<std::tuple<HostId, CpuId, ThreadId, Tid, NameId>, std::string> origins_;
    /// Of the last event, without the fraction.
    std::int64_t second_ = -1;
    std::string secondText_;
    std::string cell_;
};

} // namespace weft
