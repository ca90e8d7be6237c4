#include "core/index/tables/sum_table.hpp"

#include "core/store/stored_time.hpp"

namespace weft {

namespace {

/// Writes signed integers. None is -1 among the ids, so it is short too.
template <class... Values>
void put(std::string& out, Values... values) {
    std::array<char, sizeof...(values) * maxVarintSize> buffer;
    char* end = buffer.data();
    ((end = putVarint(end, zigzag(values))), ...);
    out.append(buffer.data(), end);
}

template <class Id>
std::int64_t number(Id id) {
    return static_cast<std::int32_t>(raw(id));
}

[[gnu::always_inline]] inline std::int64_t next(ByteReader& reader) {
    return unzigzag(reader.varint());
}

template <class Id>
Id nextId(ByteReader& reader) {
    return idAt<Id>(static_cast<std::uint32_t>(next(reader)));
}

RecordRef store(RecordFile& file, std::string_view plain) {
    std::string packed;
    appendCompressed(packed, plain);
    return file.append(packed);
}

ByteReader load(const RecordFile& file, RecordRef ref) {
    thread_local std::string buffer;
    ByteReader packed(file.read(ref));
    return ByteReader(readCompressed(packed, buffer));
}

} // namespace

void SumTable::endPeriod(RecordFile& file) {
    const PeriodSums period = open_.take();
    std::string sums;
    for (const Sum& sum : period.sums) {
        put(sums, number(sum.measure), number(sum.thread), number(sum.cpu), sum.item, sum.amount);
        if (sum.measure == Measure::Events)
            put(sums, number(sum.comm));
    }

    std::string groups;
    Timestamp end;
    std::size_t offset = 0;
    for (const SpanGroup& group : period.groups) {
        const Span& span = group.longest;
        put(groups, number(span.kind), number(span.thread), number(span.cpu), number(span.name),
            (span.range.end - std::exchange(end, span.range.end)).count(), span.range.length().count(), span.value,
            number(span.object), group.count, (group.total - span.range.length()).count(),
            group.offset - std::exchange(offset, group.offset));
    }
    periods_.push_back({store(file, sums), store(file, groups), file.append(period.durations)});
}

PeriodSums SumTable::read(const RecordFile& file, std::size_t number, PeriodPart part) const {
    const Entry& entry = periods_.at(number);
    PeriodSums period;
    if (part == PeriodPart::Durations) {
        period.durations = file.read(entry.durations);
    } else {
        for (ByteReader in = load(file, entry.sums); in.remaining() > 0;) {
            Sum& sum = period.sums.emplace_back(Sum{nextId<Measure>(in), nextId<ThreadId>(in), nextId<CpuId>(in),
                                                    static_cast<std::uint32_t>(next(in)), next(in)});
            if (sum.measure == Measure::Events)
                sum.comm = nextId<NameId>(in);
        }
    }

    Timestamp end;
    std::size_t offset = 0;
    for (ByteReader in = load(file, entry.groups); in.remaining() > 0;) {
        Span span{nextId<SpanKind>(in), nextId<ThreadId>(in), nextId<CpuId>(in), nextId<NameId>(in)};
        end = wrappingSum(end, next(in));
        const auto length = static_cast<std::uint64_t>(next(in));
        span.range = {wrappingSum(end, -length), end};
        span.value = next(in);
        span.object = nextId<NameId>(in);
        period.groups.push_back({span, static_cast<std::uint64_t>(next(in)), Duration(length + next(in)),
                                 offset += static_cast<std::size_t>(next(in))});
    }
    return period;
}

} // namespace weft
