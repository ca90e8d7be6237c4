#include "core/queries/event_lines.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/queries/field_text.hpp"
#include "core/queries/titles.hpp"

#include <fmt/format.h>

namespace weft {

namespace {

template <class Number>
std::string numberOr(std::optional<Number> number, std::string_view unknown) {
    return number ? std::to_string(*number) : std::string(unknown);
}

std::optional<Tid> tidOf(const Event& event) {
    return event.thread ? std::optional(event.thread->tid) : std::nullopt;
}

std::string_view commOf(const Index& index, const Event& event) {
    return event.thread ? commOf(index, *event.thread) : "";
}

void appendJsonOrNull(std::string& out, std::string_view text) {
    if (text.empty())
        out += "null";
    else
        appendJsonString(out, text);
}

void appendJsonFields(std::string& out, const EventType& type, const Event& event, FieldScope scope) {
    out += '{';
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
        if (type.fields[field].scope != scope)
            continue;
        if (out.back() != '{')
            out += ',';
        appendJsonString(out, type.fields[field].name);
        out += ':';
        appendFieldJson(out, type.fields[field], event, field);
    }
    out += '}';
}

} // namespace

void EventLines::appendHeader(std::string& out) const {
    if (format_ == OutputFormat::Csv)
        out += "time_ns,host,cpu,tid,comm,name,fields,context\n";
}

void EventLines::append(std::string& out, const Index& index, const Event& event, const State& state) {
    switch (format_) {
    case OutputFormat::Text: appendText(out, index, event, state); break;
    case OutputFormat::Json: appendJson(out, index, event); break;
    case OutputFormat::Csv: appendCsv(out, index, event); break;
    }
    out += '\n';
}

void EventLines::appendText(std::string& out, const Index& index, const Event& event, const State& state) {
    const EventType& type = index.store.type(event.type);
    out += formatSeconds(event.time);
    if (index.bindings.hostNames().size() > 1)
        out += ' ' + printable(index.bindings.hostNames()[raw(event.host)]);
    fmt::format_to(std::back_inserter(out), " [{:>3}] {:>15} {:<7} {}", numberOr(numberOf(event.cpu), "?"),
                   printable(commOf(index, event)), numberOr(tidOf(event), "?"), printable(type.name));
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
        out += ' ' + printable(type.fields[field].name) + '=';
        appendFieldText(out, index, event, field, &state);
    }
}

void EventLines::appendJson(std::string& out, const Index& index, const Event& event) {
    const EventType& type = index.store.type(event.type);
    fmt::format_to(std::back_inserter(out), R"({{"time_ns":{},"host":)", toNs(event.time));
    appendJsonOrNull(out, index.bindings.hostNames()[raw(event.host)]);
    fmt::format_to(std::back_inserter(out), R"(,"cpu":{},"name":)", numberOr(numberOf(event.cpu), "null"));
    appendJsonString(out, type.name);
    fmt::format_to(std::back_inserter(out), R"(,"tid":{},"comm":)", numberOr(tidOf(event), "null"));
    appendJsonOrNull(out, commOf(index, event));
    out += R"(,"fields":)";
    appendJsonFields(out, type, event, FieldScope::Payload);
    out += R"(,"context":)";
    appendJsonFields(out, type, event, FieldScope::Context);
    out += '}';
}

void EventLines::appendCsv(std::string& out, const Index& index, const Event& event) {
    const EventType& type = index.store.type(event.type);
    fmt::format_to(std::back_inserter(out), "{},{},{},{},{},{}", toNs(event.time),
                   csvText(index.bindings.hostNames()[raw(event.host)]), numberOr(numberOf(event.cpu), ""),
                   numberOr(tidOf(event), ""), csvText(commOf(index, event)), csvText(type.name));
    for (const FieldScope scope : {FieldScope::Payload, FieldScope::Context}) {
        std::string fields;
        appendJsonFields(fields, type, event, scope);
        out += ',' + csvText(fields);
    }
}

} // namespace weft
