#pragma once

#include "core/queries/event_export.hpp"
#include "core/requests/index.hpp"
#include "core/state/player.hpp"

namespace weft {

/// Lays events out as lines of text, JSON or CSV.
class EventLines {
public:
    explicit EventLines(OutputFormat format) : format_(format) {}

    void appendHeader(std::string& out) const;
    /// `state` is the one before the event.
    void append(std::string& out, const Index& index, const Event& event, const State& state);

private:
    void appendText(std::string& out, const Index& index, const Event& event, const State& state);
    static void appendJson(std::string& out, const Index& index, const Event& event);
    static void appendCsv(std::string& out, const Index& index, const Event& event);

    OutputFormat format_;
};

} // namespace weft
