#include "core/export/event_lines.hpp"

#include "core/base/text.hpp"
#include "core/base/time_text.hpp"
#include "core/wording/titles.hpp"

#include <fmt/format.h>

namespace weft {

namespace {

constexpr std::size_t mostOriginsKept = 4096;
constexpr std::int64_t nsPerSecond = 1'000'000'000;
constexpr std::size_t fractionDigits = 9;

template <class Number>
std::string numberOr(std::optional<Number> number, std::string_view unknown) {
    return number ? std::to_string(*number) : std::string(unknown);
}

std::string jsonString(std::string_view text) {
    std::string json;
    appendJsonString(json, text);
    return json;
}

std::string jsonOrNull(std::string_view text) {
    return text.empty() ? "null" : jsonString(text);
}

std::string describeOrigin(OutputFormat format, const Index& index, const Event& event) {
    const std::string& host = index.bindings.hostNames()[raw(event.host)];
    const std::optional<std::uint32_t> cpu = numberOf(event.cpu);
    const std::optional<Tid> tid = event.thread ? known(event.thread->tid) : std::nullopt;
    const std::string_view comm = event.thread ? commOf(index, *event.thread) : "";
    if (format == OutputFormat::Json)
        return fmt::format(R"(,"host":{},"cpu":{},"tid":{},"comm":{},"name":)", jsonOrNull(host), numberOr(cpu, "null"),
                           numberOr(tid, "null"), jsonOrNull(comm));
    if (format == OutputFormat::Csv)
        return fmt::format(",{},{},{},{},", csvText(host), numberOr(cpu, ""), numberOr(tid, ""), csvText(comm));
    return fmt::format("{} [{:>3}] {:>15} {:<7} ", index.bindings.hostNames().size() > 1 ? ' ' + printable(host) : "",
                       numberOr(cpu, "?"), printable(comm), numberOr(tid, "?"));
}

} // namespace

void EventLines::appendHeader(std::string& out) const {
    if (format_ == OutputFormat::Csv)
        out += "time_ns,host,cpu,tid,comm,name,fields,context\n";
}

void EventLines::append(std::string& out, const Index& index, const Event& event, const State* state) {
    if (format_ == OutputFormat::Text)
        return appendText(out, index, event, state);

    const bool isJson = format_ == OutputFormat::Json;
    out += isJson ? R"({"time_ns":)" : "";
    const fmt::format_int time(toNs(event.time));
    out.append(time.data(), time.size());
    out += originOf(index, event);
    out += layoutOf(index, event.type).name;
    for (const FieldScope scope : {FieldScope::Payload, FieldScope::Context}) {
        if (isJson) {
            out += scope == FieldScope::Payload ? R"(,"fields":)" : R"(,"context":)";
            appendJsonFields(out, index, event, scope);
        } else {
            cell_.clear();
            appendJsonFields(cell_, index, event, scope);
            out += ',';
            out += csvText(cell_);
        }
    }
    out += isJson ? "}\n" : "\n";
}

EventLines::Layout& EventLines::layoutOf(const Index& index, TypeId id) {
    layouts_.resize(index.store.typeCount());
    std::optional<Layout>& layout = layouts_[raw(id)];
    if (layout)
        return *layout;
    const EventType& type = index.store.type(id);
    layout = Layout{format_ == OutputFormat::Text   ? printable(type.name)
                    : format_ == OutputFormat::Json ? jsonString(type.name)
                                                    : csvText(type.name)};
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
        const std::string& name = type.fields[field].name;
        layout->fields.push_back({format_ == OutputFormat::Text ? ' ' + printable(name) + '=' : jsonString(name) + ':',
                                  FieldText(index, id, field)});
    }
    return *layout;
}

const std::string& EventLines::originOf(const Index& index, const Event& event) {
    if (origins_.size() == mostOriginsKept)
        origins_.clear();
    const Thread* thread = event.thread;
    std::string& origin = origins_[{event.host, event.cpu, thread ? thread->id : ThreadId::None,
                                    thread ? thread->tid : unknownTid, thread ? thread->name : NameId::None}];
    if (origin.empty())
        origin = describeOrigin(format_, index, event);
    return origin;
}

void EventLines::appendText(std::string& out, const Index& index, const Event& event, const State* state) {
    const std::int64_t ns = toNs(event.time);
    if (ns < 0 || ns / nsPerSecond != second_) {
        second_ = ns < 0 ? -1 : ns / nsPerSecond;
        secondText_ = formatSeconds(event.time);
    } else {
        // The added second gives the fraction its leading zeros.
        const fmt::format_int fraction(nsPerSecond + ns % nsPerSecond);
        std::copy_n(fraction.data() + 1, fractionDigits, secondText_.end() - fractionDigits);
    }
    out += secondText_;
    out += originOf(index, event);
    Layout& layout = layoutOf(index, event.type);
    out += layout.name;
    for (Field& field : layout.fields) {
        out += field.label;
        field.text.append(out, index, event, state);
    }
    out += '\n';
}

void EventLines::appendJsonFields(std::string& out, const Index& index, const Event& event, FieldScope scope) {
    const std::vector<FieldType>& types = index.store.type(event.type).fields;
    const Layout& layout = layoutOf(index, event.type);
    out += '{';
    const std::size_t start = out.size();
    for (std::size_t field = 0; field < types.size(); ++field) {
        if (types[field].scope != scope)
            continue;
        if (out.size() > start)
            out += ',';
        out += layout.fields[field].label;
        appendFieldJson(out, types[field], event, field);
    }
    out += '}';
}

} // namespace weft
