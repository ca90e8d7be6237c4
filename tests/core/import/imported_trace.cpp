#include "tests/core/import/imported_trace.hpp"

#include "core/import/files.hpp"
#include "core/import/protocol.hpp"
#include "core/store/column.hpp"

#include <algorithm>

namespace weft::test {

namespace fs = std::filesystem;

namespace {

void require(bool condition, const char* what) {
    if (!condition)
        throw std::logic_error(what);
}

std::string show(const FieldType& field, std::uint64_t value, const std::vector<std::string_view>& texts) {
    switch (field.kind) {
    case FieldKind::Unsigned: return std::to_string(value);
    case FieldKind::Signed: return std::to_string(static_cast<std::int64_t>(value));
    case FieldKind::Real: return std::to_string(std::bit_cast<double>(value));
    default: return std::string(texts.at(value));
    }
}

/// Written from the description of the format, apart from the store's own reader.
void appendItems(ImportedItems& items, const EncodedBlock& block, const std::vector<EventType>& types) {
    struct Run {
        std::uint64_t code = 0;
        std::uint64_t rows = 0;
        std::vector<Column> columns;
        std::size_t nextRow = 0;
    };
    ByteReader reader(block.bytes);
    std::vector<Run> runs(reader.varint());
    for (Run& run : runs)
        run = {reader.varint(), reader.varint()};
    std::string valueBytes;
    ByteReader values(readCompressed(reader, valueBytes));
    for (Run& run : runs)
        while (run.columns.size() < (run.code < firstEventCode ? 1 : types.at(run.code - firstEventCode).fields.size()))
            run.columns.emplace_back(values, run.rows);
    std::vector<std::string_view> texts(values.varint());
    std::ranges::generate(texts, [&] { return values.sized(); });

    std::string orderBytes;
    ByteReader order(readCompressed(reader, orderBytes));
    for (Timestamp time = block.summary.range.begin; order.remaining() > 0;) {
        Run& run = runs.at(order.varint());
        time += Duration(order.varint());
        const std::size_t row = run.nextRow++;
        ImportedItem item{.time = time, .cpu = block.summary.cpu};
        if (run.code < firstEventCode) {
            item.marker = static_cast<Marker>(run.code);
            item.lostEvents = run.columns[0][row];
        } else {
            const EventType& type = types[run.code - firstEventCode];
            item.name = type.name;
            for (std::size_t field = 0; field < type.fields.size(); ++field)
                item.fields.emplace(type.fields[field].name, show(type.fields[field], run.columns[field][row], texts));
        }
        items.push_back(std::move(item));
    }
}

std::uint64_t sum(const ImportedTrace& trace, auto member) {
    std::uint64_t total = 0;
    for (const auto& stream : trace.blocks)
        for (const EncodedBlock& block : stream)
            total += block.summary.*member;
    return total;
}

} // namespace

void ImportedTrace::describe(TraceDescription described) {
    require(description.path.empty(), "described twice");
    description = std::move(described);
    blocks.resize(description.streams.size());
    ended.resize(description.streams.size());
}

void ImportedTrace::addBlock(std::uint32_t stream, const EncodedBlock& block) {
    require(!ended.at(stream), "a block after the end of its stream");
    require(block.summary.items > 0 && block.summary.items <= maxBlockItems, "a block of a wrong size");
    require(blocks[stream].empty() || blocks[stream].back().summary.range.end <= block.summary.range.begin,
            "a block out of time order");
    blocks[stream].push_back(block);
    if (onBlock)
        onBlock();
}

void ImportedTrace::endStream(std::uint32_t stream) {
    require(!ended.at(stream), "a stream ended twice");
    ended[stream] = true;
}

std::uint64_t ImportedTrace::eventCount() const {
    return sum(*this, &BlockSummary::events);
}

std::uint64_t ImportedTrace::lostEventCount() const {
    return sum(*this, &BlockSummary::lostEvents);
}

ImportedItems ImportedTrace::items(std::size_t stream) const {
    ImportedItems all;
    for (const EncodedBlock& block : blocks.at(stream))
        appendItems(all, block, description.types);
    return all;
}

ImportedItems ImportedTrace::events(std::size_t stream) const {
    ImportedItems all = items(stream);
    std::erase_if(all, [](const ImportedItem& item) { return item.marker.has_value(); });
    return all;
}

std::size_t ImportedTrace::stream(std::string_view fileName) const {
    const auto found = std::ranges::find(description.streams, fileName, [](const StreamDescription& candidate) {
        return fs::path(candidate.path).filename().string();
    });
    require(found != description.streams.end(), "no such stream");
    return static_cast<std::size_t>(found - description.streams.begin());
}

std::string ImportedTrace::allBytes() const {
    std::string bytes;
    for (const auto& stream : blocks)
        for (const EncodedBlock& block : stream)
            bytes += packBlock(block);
    return bytes;
}

std::vector<ImportedTrace> importAll(const std::vector<fs::path>& paths, unsigned decoders) {
    const std::vector<TraceSource> sources = groupTraces(unpackArchives(findTraces(paths), {}, {}), {});
    std::vector<ImportedTrace> traces(sources.size());
    std::vector<ImportTask> tasks(sources.size());
    for (std::size_t index = 0; index < sources.size(); ++index)
        tasks[index] = {sources[index], &traces[index]};
    decodeTraces(tasks, decoders, {});
    for (const ImportedTrace& trace : traces)
        require(std::ranges::count(trace.ended, false) == 0, "a stream did not end");
    return traces;
}

ImportedTrace importTrace(const fs::path& path, unsigned decoders) {
    std::vector<ImportedTrace> traces = importAll({path}, decoders);
    require(traces.size() == 1, "not exactly one trace");
    return std::move(traces.front());
}

bool reports(const ImportedTrace& trace, std::string_view words) {
    return std::ranges::any_of(
        trace.problems, [words](const std::string& problem) { return problem.find(words) != std::string::npos; });
}

bool isSubsequence(const ImportedItems& part, const ImportedItems& whole) {
    auto next = part.begin();
    for (const ImportedItem& item : whole)
        if (next != part.end() && *next == item)
            ++next;
    return next == part.end();
}

std::string readBytes(const fs::path& file) {
    return readHead(file, sizeOf(file));
}

void rewrite(const fs::path& file, const std::function<void(std::string&)>& change) {
    std::string bytes = readBytes(file);
    change(bytes);
    writeFile(file, bytes);
}

} // namespace weft::test
