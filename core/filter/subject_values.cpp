#include "core/filter/subject_values.hpp"

#include "core/wording/titles.hpp"

#include <nlohmann/json.hpp>

namespace weft {

namespace {

Knowledge knowledgeFor(SubjectKind kind, const Binding& binding) {
    switch (kind) {
    case SubjectKind::Name:
    case SubjectKind::QualifiedName:
    case SubjectKind::Subname:
    case SubjectKind::Host:
    case SubjectKind::Channel:
    case SubjectKind::Trace: return Knowledge::Type;
    case SubjectKind::Cpu: return binding.has(Role::OwnCpu) ? Knowledge::Fields : Knowledge::Cpu;
    case SubjectKind::Field:
    case SubjectKind::TargetTid: return Knowledge::Fields;
    case SubjectKind::Time: return Knowledge::Time;
    case SubjectKind::Comm: return Knowledge::Comm;
    case SubjectKind::Mode: return Knowledge::Mode;
    case SubjectKind::Submode:
    case SubjectKind::Status:
    case SubjectKind::Brand: return Knowledge::Complete;
    default: return Knowledge::Thread;
    }
}

std::optional<std::size_t> fieldFor(const Subject& subject, const EventType& type, const Binding& binding) {
    if (subject.kind == SubjectKind::TargetTid) {
        const bool isOther = binding.meaning == Meaning::Switch || binding.meaning == Meaning::Fork;
        const Role role = isOther ? Role::OtherTid : Role::SubjectTid;
        return binding.has(role) ? std::optional(binding.field(role)) : std::nullopt;
    }
    // The payload's hides a context field of the same name.
    std::optional<std::size_t> found;
    for (std::size_t field = 0; subject.kind == SubjectKind::Field && field < type.fields.size(); ++field)
        if (type.fields[field].name == subject.field && (!found || type.fields[field].scope == FieldScope::Payload))
            found = field;
    return found;
}

SubjectValue told(std::string_view text) {
    return text.empty() ? SubjectValue() : text;
}

SubjectValue told(Tid tid) {
    return tid == unknownTid ? SubjectValue() : std::int64_t{tid};
}

SubjectValue told(Timestamp time) {
    return time == unknownTime ? SubjectValue() : toNs(time);
}

SubjectValue readThread(const Index& index, SubjectKind kind, const Thread& thread) {
    const auto record = [&]() -> const ThreadRecord& { return index.tables.threads[thread.id]; };
    switch (kind) {
    case SubjectKind::OwnTid: return told(thread.tid);
    case SubjectKind::Comm: return told(commOf(index, thread));
    case SubjectKind::Submode: return told(index.names.text(thread.top().name));
    case SubjectKind::Brand: return told(index.names.text(thread.brand));
    case SubjectKind::Pid: return told(record().identity.pid);
    case SubjectKind::Ppid: return told(record().identity.ppid);
    case SubjectKind::Vtid: return told(record().identity.vtid);
    case SubjectKind::PidNamespace:
        return record().identity.pidNamespace == 0 ? SubjectValue() : std::int64_t{record().identity.pidNamespace};
    case SubjectKind::Birth: return told(record().identity.birth);
    default: return told(record().firstSeen);
    }
}

} // namespace

BoundSubject::BoundSubject(const Index& index, const Subject& subject, TypeId type)
    : kind_(subject.kind), knowledge_(knowledgeFor(kind_, index.bindings.of(type))),
      field_(fieldFor(subject, index.store.type(type), index.bindings.of(type))) {
    if (field_)
        fieldKind_ = index.store.type(type).fields[*field_].kind;
    else if (kind_ == SubjectKind::Field || kind_ == SubjectKind::TargetTid)
        knowledge_ = Knowledge::Type;
}

SubjectValue BoundSubject::read(const Index& index, const Event& event) {
    const auto trace = [&]() -> const TraceDescription& { return index.store.stream(event.stream).trace->description; };
    switch (kind_) {
    case SubjectKind::Field:
    case SubjectKind::TargetTid: return field_ ? readField(event) : SubjectValue();
    case SubjectKind::Name:
    case SubjectKind::QualifiedName: return std::string_view(index.store.type(event.type).name);
    case SubjectKind::Subname: return withoutProvider(index.store.type(event.type).name);
    case SubjectKind::Host: return told(index.bindings.hostNames()[raw(index.bindings.of(event.stream).host)]);
    case SubjectKind::Channel: {
        const std::uint32_t channel = index.store.type(event.type).channel;
        return channel < trace().channels.size() ? told(trace().channels[channel]) : SubjectValue();
    }
    case SubjectKind::Trace: return told(trace().path);
    case SubjectKind::Time: return toNs(event.time);
    case SubjectKind::Cpu: return event.cpu == CpuId::None ? SubjectValue() : std::int64_t{*numberOf(event.cpu)};
    case SubjectKind::Mode: return nameOf(event.thread ? event.thread->top().mode : Mode::Unknown);
    case SubjectKind::Status: return nameOf(event.thread ? event.thread->status : Status::Unknown);
    default: return event.thread ? readThread(index, kind_, *event.thread) : SubjectValue();
    }
}

SubjectValue BoundSubject::readField(const Event& event) {
    switch (fieldKind_) {
    case FieldKind::Unsigned: return event.bits(*field_);
    case FieldKind::Signed: return event.integer(*field_);
    case FieldKind::Real: return event.real(*field_);
    case FieldKind::Text: return event.text(*field_);
    case FieldKind::Json: break;
    }
    const std::string_view json = event.text(*field_);
    if (json.starts_with('[') || json.starts_with('{'))
        return json;
    // A variant or an option is its chosen value.
    const auto value = nlohmann::json::parse(json, nullptr, false);
    if (value.is_number_unsigned())
        return value.get<std::uint64_t>();
    if (value.is_number_integer())
        return value.get<std::int64_t>();
    if (value.is_number())
        return value.get<double>();
    if (!value.is_string())
        return {};
    text_ = value.get<std::string>();
    return std::string_view(text_);
}

} // namespace weft
