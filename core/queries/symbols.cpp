#include "core/queries/symbols.hpp"

#include "core/search/match_finder.hpp"
#include "core/search/stretches.hpp"
#include "core/search/type_filter.hpp"
#include "core/state/bindings/event_names.hpp"
#include "core/symbols/symbol_search.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <charconv>

namespace weft {

namespace {

/// Of a row of calls, so many stretches are read at a time.
constexpr std::size_t stretchesAtOnce = 8;

struct Label {
    std::string_view binary;
    std::uint64_t address = 0;
};

/// The state machine writes `binary+0xaddress`, or the address alone.
std::optional<Label> parseLabel(std::string_view text) {
    const std::size_t digits = text.rfind("0x");
    if (digits == std::string_view::npos || (digits > 0 && text[digits - 1] != '+'))
        return std::nullopt;
    Label label{text.substr(0, std::max<std::size_t>(digits, 1) - 1)};
    const char* const end = text.data() + text.size();
    return std::from_chars(text.data() + digits + 2, end, label.address, 16).ptr == end ? std::optional(label)
                                                                                        : std::nullopt;
}

class FunctionNameJob : public Job {
public:
    FunctionNameJob(std::vector<std::filesystem::path> places, Receiver<std::shared_ptr<const FunctionNames>> receive)
        : places_(std::move(places)), receive_(std::move(receive)) {}

    bool step(Chunk& chunk) override {
        while (!chunk.timeIsUp()) {
            if (stage_ == Stage::Functions && !readCalls(chunk.index()))
                listBinaries(chunk.index());
            else if (stage_ == Stage::BuildIds && !readBuildIds(chunk))
                stage_ = Stage::Files;
            else if (stage_ == Stage::Files && !nameNextBinary()) {
                chunk.deliver(receive_, std::make_shared<const FunctionNames>(std::move(result_)));
                return true;
            }
        }
        return false;
    }

private:
    enum class Stage : std::uint8_t { Functions, BuildIds, Files };

    // Each of these does a little, and tells whether there is more.

    bool readCalls(const Index& index) {
        const std::vector<RowKey>& rows = index.tables.rows.otherKeys();
        while (row_ < rows.size() && rows[row_].kind != RowKind::UserCalls)
            ++row_;
        if (row_ == rows.size())
            return false;
        const Stretches stretches(index);
        const std::size_t end = std::min(stretch_ + stretchesAtOnce, stretches.size());
        const TimeRange range{stretches.rangeOf(stretch_).begin, stretches.rangeOf(end - 1).end};
        index.row(rows[row_]).forEach(range, [&](const Stretch& call) {
            if (call.value.state == RowState::Call)
                functions_.insert(NameId{call.value.label});
        });
        stretch_ = end % stretches.size();
        row_ += stretch_ == 0 ? 1 : 0;
        return true;
    }

    void listBinaries(const Index& index) {
        for (const NameId function : functions_)
            if (const std::optional<Label> label = parseLabel(index.names.text(function)))
                labels_[std::string(label->binary)][label->address] = index.text(function);
        for (const auto& trace : index.store.traces())
            for (std::filesystem::path& folder : foldersBeside(trace->description.path))
                places_.push_back(std::move(folder));
        const auto tellsOfBinary = [](const EventType&, const Binding& binding) {
            return binding.meaning == Meaning::MapBinary || binding.meaning == Meaning::BuildId;
        };
        if (const auto filter = labels_.empty() ? std::nullopt : filterForTypes(index, tellsOfBinary))
            finder_.emplace(*filter, MatchFinder::Detail::Values);
        stage_ = Stage::BuildIds;
    }

    bool readBuildIds(const Chunk& chunk) {
        const auto note = [&](const Event& event, const State*) {
            const Binding& binding = chunk.index().bindings.of(event.type);
            const ThreadId thread = event.thread ? event.thread->id : ThreadId::None;
            if (binding.meaning == Meaning::MapBinary) {
                if (const std::string path(event.text(binding.field(Role::Path))); labels_.contains(path))
                    mapped_[{thread, event.bits(binding.field(Role::Address))}] = path;
            } else {
                std::string id;
                for (const std::int64_t byte : integersIn(event.text(binding.field(Role::BuildId))))
                    id += fmt::format("{:02x}", byte & 0xFF);
                if (const auto mapping = mapped_.extract({thread, event.bits(binding.field(Role::Address))}))
                    buildIds_[mapping.mapped()].insert(id);
            }
            return true;
        };
        return finder_ && walk_.advance(chunk.index(), [&](TimeRange range) { finder_->find(chunk, range, note); });
    }

    bool nameNextBinary() {
        if (labels_.empty())
            return false;
        const auto entry = labels_.extract(labels_.begin());
        const std::set<std::string>& ids = buildIds_[entry.key()];
        WantedBinary wanted{entry.key(), ids.size() == 1 ? *ids.begin() : ""};
        for (const auto& [address, label] : entry.mapped())
            wanted.addresses.insert(address);
        const FoundSymbols found =
            ids.size() > 1
                ? FoundSymbols{.problem = "Several builds of it were traced, so their calls cannot be told apart."}
                : findSymbols(wanted, places_);
        result_.binaries.push_back({entry.key(), wanted.buildId, found.file, found.problem});
        for (const auto& [address, name] : found.names)
            result_.names[entry.mapped().at(address)] = name;
        return true;
    }

    std::vector<std::filesystem::path> places_;
    Receiver<std::shared_ptr<const FunctionNames>> receive_;
    Stage stage_ = Stage::Functions;

    std::size_t row_ = 0;
    std::size_t stretch_ = 0;
    absl::flat_hash_set<NameId> functions_;
    /// By binary and address.
    std::map<std::string, std::map<std::uint64_t, std::string>> labels_;

    std::optional<MatchFinder> finder_;
    StretchWalk walk_;
    std::map<std::pair<ThreadId, std::uint64_t>, std::string> mapped_;
    /// By binary.
    std::map<std::string, std::set<std::string>> buildIds_;

    FunctionNames result_;
};

} // namespace

std::string FunctionNames::nameOf(std::string_view label) const {
    if (const auto found = names.find(label); found != names.end())
        return found->second;
    return std::string(parseLabel(label) ? label.substr(label.rfind('/') + 1) : label);
}

Ticket requestFunctionNames(Scheduler& scheduler, std::vector<std::filesystem::path> symbolPaths,
                            Receiver<std::shared_ptr<const FunctionNames>> receive) {
    return scheduler.submit(std::make_unique<FunctionNameJob>(std::move(symbolPaths), std::move(receive)),
                            Priority::Background);
}

} // namespace weft
