#include "core/store/hash_index.hpp"

#include "core/base/errors.hpp"

#include <cstring>
#include <span>

namespace weft {

namespace {

constexpr std::size_t entriesPerRun = 32768;
constexpr std::size_t bucketsPerRun = 256;
constexpr std::size_t runsPerMerge = 8;
constexpr std::size_t filterWords = 1 << 20;

struct Entry {
    std::uint32_t key = 0;
    std::uint32_t number = 0;
};

std::uint32_t keyOf(std::uint64_t hash) {
    return static_cast<std::uint32_t>(hash >> 32);
}

/// Buckets are ranges of keys, so a merge divides each among neighbours.
std::size_t bucketOf(std::uint32_t key, std::size_t buckets) {
    return std::uint64_t{key} * buckets >> 32;
}

std::size_t filterWordOf(std::uint64_t hash) {
    return bucketOf(keyOf(hash), filterWords);
}

std::uint64_t filterBitsOf(std::uint64_t hash) {
    std::uint64_t bits = 0;
    for (const int shift : {0, 6, 12, 18})
        bits |= std::uint64_t{1} << (hash >> shift & 63);
    return bits;
}

void append(std::string& bucket, Entry entry) {
    bucket.append(reinterpret_cast<const char*>(&entry), sizeof entry);
}

Entry takeFirst(std::string_view& bucket) {
    if (bucket.size() < sizeof(Entry))
        throw IndexDamaged();
    Entry entry;
    std::memcpy(&entry, bucket.data(), sizeof entry);
    bucket.remove_prefix(sizeof entry);
    return entry;
}

} // namespace

void HashIndex::add(std::uint64_t hash, std::uint32_t number) {
    if (filter_.empty() && runs_.empty())
        filter_.resize(filterWords);
    if (!filter_.empty())
        filter_[filterWordOf(hash)] |= filterBitsOf(hash);
    latest_[keyOf(hash)].push_back(number);
}

std::optional<std::uint32_t> HashIndex::find(const RecordFile& file, std::uint64_t hash,
                                             absl::FunctionRef<bool(std::uint32_t)> isIt) const {
    if (!filter_.empty() && (filterBitsOf(hash) & ~filter_[filterWordOf(hash)]) != 0)
        return std::nullopt;
    const std::uint32_t key = keyOf(hash);
    if (const auto found = latest_.find(key); found != latest_.end())
        for (const std::uint32_t number : found->second)
            if (isIt(number))
                return number;
    for (const Run& run : runs_) {
        if (run.empty())
            throw IndexDamaged();
        for (std::string_view bucket = file.read(run[bucketOf(key, run.size())]); !bucket.empty();)
            if (const Entry entry = takeFirst(bucket); entry.key == key && isIt(entry.number))
                return entry.number;
    }
    return std::nullopt;
}

void HashIndex::store(RecordFile& file) {
    if (latest_.size() < entriesPerRun)
        return;
    writeRun(file);
    while (runs_.size() >= runsPerMerge && runs_[runs_.size() - runsPerMerge].size() == runs_.back().size())
        mergeLastRuns(file);
}

void HashIndex::finish(RecordFile& file) {
    if (!latest_.empty())
        writeRun(file);
    filter_ = std::vector<std::uint64_t>();
}

void HashIndex::writeRun(RecordFile& file) {
    std::vector<std::string> buckets(bucketsPerRun);
    for (const auto& [key, numbers] : latest_)
        for (const std::uint32_t number : numbers)
            append(buckets[bucketOf(key, bucketsPerRun)], {key, number});
    Run run;
    for (const std::string& bucket : buckets)
        run.push_back(file.append(bucket));
    file.flush();
    file.refresh();
    runs_.push_back(std::move(run));
    latest_.clear();
}

void HashIndex::mergeLastRuns(RecordFile& file) {
    const std::size_t buckets = runs_.back().size();
    Run merged;
    for (std::size_t number = 0; number < buckets; ++number) {
        std::array<std::string, runsPerMerge> parts;
        for (const Run& run : std::span(runs_).last(runsPerMerge)) {
            for (std::string_view bucket = file.read(run[number]); !bucket.empty();) {
                const Entry entry = takeFirst(bucket);
                append(parts[bucketOf(entry.key, buckets * runsPerMerge) % runsPerMerge], entry);
            }
        }
        for (const std::string& part : parts)
            merged.push_back(file.append(part));
    }
    file.flush();
    file.refresh();
    runs_.resize(runs_.size() - runsPerMerge);
    runs_.push_back(std::move(merged));
}

} // namespace weft
