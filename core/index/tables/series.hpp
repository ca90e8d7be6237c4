#pragma once

#include "core/base/time.hpp"
#include "core/store/record_file.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace weft {

/// Rows of `fields` integers each, packed by column and compressed. The first is a time that does not fall.
std::string packRows(std::span<const std::uint64_t> values, std::size_t fields);
void unpackRows(std::string_view bytes, std::size_t fields, std::vector<std::uint64_t>& values);

/// Records in time order, in chunks on disk. `Codec` has a type `Record`, a number of `fields`, `chunkSize`, and turns
/// a record into an array of that many integers with `encode` and back with `decode`. The first is its time.
template <class Codec>
class Series {
public:
    using Record = typename Codec::Record;
    using Fields = std::array<std::uint64_t, Codec::fields>;

    void append(RecordFile& file, const Record& record) {
        const Fields fields = Codec::encode(record);
        open_.insert(open_.end(), fields.begin(), fields.end());
        if (open_.size() == Codec::chunkSize * Codec::fields)
            flush(file);
    }

    /// Moves the records that are still in memory to the file.
    void flush(RecordFile& file) {
        if (!open_.empty())
            chunks_.push_back({timeOf(open_.front()), file.append(packRows(open_, Codec::fields))});
        open_ = {};
        open_.shrink_to_fit();
    }

    /// The records that are still in memory are the last chunk.
    std::size_t chunkCount() const { return chunks_.size() + (open_.empty() ? 0 : 1); }
    Timestamp firstTimeOf(std::size_t chunk) const {
        return chunk < chunks_.size() ? chunks_[chunk].first : timeOf(open_.front());
    }

    /// The first chunk that can hold a record at or after `time`. Any record before it is earlier.
    std::size_t chunkFor(Timestamp time) const {
        std::size_t chunk = std::ranges::lower_bound(chunks_, time, {}, &Chunk::first) - chunks_.begin();
        if (chunk == chunks_.size() && !open_.empty() && firstTimeOf(chunk) < time)
            ++chunk;
        return chunk == 0 ? 0 : chunk - 1;
    }

    std::vector<Record> read(const RecordFile& file, std::size_t chunk) const {
        std::vector<std::uint64_t> stored;
        if (chunk < chunks_.size())
            unpackRows(file.read(chunks_[chunk].ref), Codec::fields, stored);
        const std::vector<std::uint64_t>& values = chunk < chunks_.size() ? stored : open_;
        std::vector<Record> records;
        records.reserve(values.size() / Codec::fields);
        for (auto next = values.begin(); next != values.end(); next += Codec::fields) {
            Fields fields;
            std::copy_n(next, Codec::fields, fields.begin());
            records.push_back(Codec::decode(fields));
        }
        return records;
    }

    /// Only after flush().
    template <class Archive>
    void serialize(Archive& archive) {
        archive(chunks_);
    }

private:
    struct Chunk {
        using StoredAsBytes = void;

        Timestamp first;
        RecordRef ref = RecordRef::None;
    };

    static Timestamp timeOf(std::uint64_t field) { return timestampFromNs(static_cast<std::int64_t>(field)); }

    std::vector<Chunk> chunks_;
    std::vector<std::uint64_t> open_;
};

} // namespace weft
