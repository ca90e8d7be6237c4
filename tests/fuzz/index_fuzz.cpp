#include "core/base/write_all.hpp"
#include "core/index/index.hpp"
#include "core/store/long_record.hpp"
#include "core/store/serialize.hpp"

#include <sys/mman.h>

#include <cstdlib>

using namespace weft;

namespace {

/// Keeps the compiler from leaving out a read.
volatile std::uint64_t sink = 0;

/// A refusal ends one reading only, so that the readers after it get their turn.
void attempt(const auto& read) {
    try {
        read();
    } catch (const IndexDamaged&) {
        sink = 0;
    } catch (const std::out_of_range&) {
        // A checked lookup, which the scheduler reports as a failure.
        sink = 0;
    }
}

std::shared_ptr<RecordFile> fileHolding(std::string_view bytes) {
    FileDescriptor file(memfd_create("index", MFD_CLOEXEC));
    if (!writeAll(file.get(), bytes))
        std::abort();
    return std::make_shared<RecordFile>(std::move(file));
}

/// The same records in the same places. No mutation would get past a checksum otherwise.
std::shared_ptr<RecordFile> withRightChecksums(std::string_view bytes) {
    std::shared_ptr<RecordFile> file = fileHolding({});
    ByteReader reader(bytes);
    reader.take(bytes.find('\n') + 1);
    for (;;) {
        const std::uint64_t size = reader.varint();
        reader.take(sizeof(std::uint32_t));
        const std::string_view record = reader.take(std::min(size, reader.remaining()));
        if (reader.remaining() <= sizeof(RecordRef)) {
            file->seal(record);
            file->refresh();
            return file;
        }
        file->append(record);
    }
}

void readEvents(const std::shared_ptr<RecordFile>& file) {
    const auto trace = std::make_shared<StoredTrace>(StoredTrace{file});
    fromBytes(file->manifest(), *trace);
    const EventStore store({trace});
    for (MergeCursor cursor(store); const StoredEvent* event = cursor.peek(); cursor.advance()) {
        if (event->isMarker()) {
            sink = event->bits(0);
            continue;
        }
        const std::vector<FieldType>& fields = store.type(event->type).fields;
        for (std::size_t field = 0; field < fields.size(); ++field)
            sink = fields[field].kind == FieldKind::Text ? event->text(field).find('\0') : event->bits(field);
    }
}

void readRow(const Index& index, RowKey key) {
    struct {
        /// Nodes that share their children make a vast tree out of a few bytes.
        int partsLeft = 100;

        bool takes(const RowSummary&) { return --partsLeft < 0; }
        static void visit(const Stretch& stretch) { sink = stretch.value.label; }
    } visitor;
    attempt([&] { index.row(key).walk({Timestamp::min(), Timestamp::max()}, visitor); });
}

void readSeries(const RecordFile& file, const auto& series) {
    for (std::size_t chunk = 0; chunk < series.chunkCount(); ++chunk)
        attempt([&] { series.read(file, chunk); });
}

void readPeriod(const RecordFile& file, const SumTable& table, std::size_t number) {
    table.read(file, number, PeriodPart::Sums);
    const PeriodSums period = table.read(file, number, PeriodPart::Durations);
    for (const SpanGroup& group : period.groups)
        period.forEachDuration(group, [](Duration duration) { sink = duration.count(); });
}

void readTables(const std::shared_ptr<RecordFile>& file) {
    std::vector<std::string> traceKeys;
    std::vector<RecordRef> contents;
    fromBytes(file->manifest(), traceKeys, contents);
    Index index({}, file);
    LongRecordReader reader(*file, std::move(contents));
    readFrom(reader, reader.size(), index);

    const Tables& tables = index.tables;
    for (std::size_t number = 0; number < index.checkpoints.entries().size(); ++number) {
        attempt([&] { CheckpointTable::read(*file, index.checkpoints.entries()[number]); });
        attempt([&] { readPeriod(*file, tables.sums, number); });
    }
    for (const ThreadRecord& thread : tables.threads.records())
        readRow(index, RowKey::of(thread.identity.id));
    for (const RowKey key : tables.rows.otherKeys()) {
        readRow(index, key);
        if (key.kind == RowKind::Cpu)
            attempt([&] { tables.eventThreads.turnsAround(*file, CpuId{key.owner}, 0); });
    }
    readSeries(*file, tables.wakeups.series());
    readSeries(*file, tables.disks.series());
}

} // namespace

/// The input is a file from the cache folder, of either kind.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    attempt([&] { fileHolding({data, size})->manifest(); });
    attempt([&] {
        const std::shared_ptr<RecordFile> file = withRightChecksums({data, size});
        attempt([&] { readEvents(file); });
        readTables(file);
    });
    return 0;
}
