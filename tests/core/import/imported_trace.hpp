#pragma once

#include "core/import/import.hpp"

#include <functional>

namespace weft::test {

struct ImportedItem {
    Timestamp time;
    std::optional<Marker> marker;
    std::uint64_t lostEvents = 0;
    std::string name;
    /// Payload and context, numbers in decimal.
    std::map<std::string, std::string> fields;
    std::int64_t cpu = -1;

    bool operator==(const ImportedItem&) const = default;
};

using ImportedItems = std::vector<ImportedItem>;

/// All that an importer delivered. It throws std::logic_error at a call that is out of order.
struct ImportedTrace : ImportSink {
    TraceDescription description;
    std::vector<std::vector<EncodedBlock>> blocks;
    std::vector<bool> ended;
    std::vector<std::string> problems;
    double progress = 0;
    /// Called after each block.
    std::function<void()> onBlock;

    void describe(TraceDescription described) override;
    void addBlock(std::uint32_t stream, const EncodedBlock& block) override;
    void endStream(std::uint32_t stream) override;
    void addProblem(std::string sentence) override { problems.push_back(std::move(sentence)); }
    void setProgress(double share) override { progress = share; }

    std::uint64_t eventCount() const;
    std::uint64_t lostEventCount() const;
    ImportedItems items(std::size_t stream) const;
    ImportedItems events(std::size_t stream) const;
    /// The index of the stream whose first file has this name.
    std::size_t stream(std::string_view fileName) const;
    /// Equal if the same blocks came in the same order.
    std::string allBytes() const;
};

/// Every trace that is found there.
std::vector<ImportedTrace> importAll(const std::vector<std::filesystem::path>& paths, unsigned decoders = 2);
/// The only one.
ImportedTrace importTrace(const std::filesystem::path& path, unsigned decoders = 2);

/// Whether one of its problems has these words.
bool reports(const ImportedTrace& trace, std::string_view words);
/// Whether nothing but leaving out makes `part` of `whole`.
bool isSubsequence(const ImportedItems& part, const ImportedItems& whole);

std::string readBytes(const std::filesystem::path& file);
void rewrite(const std::filesystem::path& file, const std::function<void(std::string&)>& change);

} // namespace weft::test
