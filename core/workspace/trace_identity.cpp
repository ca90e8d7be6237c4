#include "core/workspace/trace_identity.hpp"

#include "core/index/index.hpp"
#include "core/scheduler/job.hpp"
#include "core/workspace/stray_work.hpp"
#include "core/workspace/trace_names.hpp"

#include <algorithm>
#include <thread>

namespace weft {

namespace {

namespace fs = std::filesystem;

struct NamedTrace {
    std::size_t number = 0;
    TracePart part;
};

/// The folder of work files, as it was when first looked at.
class WorkFolder {
public:
    explicit WorkFolder(fs::path dataFolder) : dataFolder_(std::move(dataFolder)) {
        std::error_code error;
        for (fs::directory_iterator file(workFolder(dataFolder_), error); !error && file != end(file);
             file.increment(error))
            if (file->path().extension() == ".json")
                names_.insert(file->path().stem());
    }

    const std::set<std::string>& names() const { return names_; }

    /// What is wrong with a file is for the workspace to say, if the file is its own.
    WorkContent read(const std::string& name) const {
        WorkContent content;
        workFile(dataFolder_, name).load(readInto(content));
        return content;
    }

    /// Those of `wanted` that exist, and all that they include.
    std::set<std::string> find(std::vector<std::string> wanted) const {
        std::set<std::string> found;
        while (!wanted.empty()) {
            const std::string name = std::move(wanted.back());
            wanted.pop_back();
            if (names_.contains(name) && found.insert(name).second)
                std::ranges::move(read(name).includes, std::back_inserter(wanted));
        }
        return found;
    }

private:
    fs::path dataFolder_;
    std::set<std::string> names_;
};

/// Kernel traces come first, and the order does not depend on that of the paths.
TraceIdentity joinSessions(const Index& index, std::vector<NamedTrace> traces) {
    std::ranges::sort(traces, {}, [&](const NamedTrace& trace) {
        return std::pair(!index.bindings.profile(trace.number).isKernel, std::string_view(trace.part.name));
    });
    TraceIdentity identity;
    for (auto& [number, part] : traces) {
        const auto same = std::ranges::find(identity.parts, part.name, &TracePart::name);
        if (same == identity.parts.end()) {
            identity.parts.push_back(std::move(part));
        } else {
            same->otherNames.merge(part.otherNames);
            same->range = {std::min(same->range.begin, part.range.begin), std::max(same->range.end, part.range.end)};
        }
    }
    return identity;
}

class IdentityJob : public Job {
public:
    IdentityJob(fs::path dataFolder, Receiver<TraceIdentity> receive)
        : dataFolder_(std::move(dataFolder)), receive_(std::move(receive)) {}

    bool step(Chunk& chunk) override {
        const Index& index = chunk.index();
        if (!hasLooked_ && findNames(index))
            findFiles(index);
        if (!hasLooked_ || (!strays_.empty() && !index.complete && !index.stopped)) {
            // Short, since each step of the reading waits for it.
            std::this_thread::sleep_for(std::chrono::microseconds(200));
            return false;
        }
        for (auto& [number, part] : traces_)
            for (const auto& [name, stray] : strays_)
                if (stray.mayBeOf(part) && stray.isOf(part, index, number))
                    part.otherNames.insert(name);
        chunk.deliver(receive_, joinSessions(index, traces_));
        return true;
    }

private:
    bool findNames(const Index& index) {
        while (names_.size() < index.store.traces().size()) {
            std::optional<TraceNames> names = namesOf(index, names_.size());
            if (!names)
                return false;
            names_.push_back(std::move(*names));
        }
        return true;
    }

    void findFiles(const Index& index) {
        hasLooked_ = true;
        const WorkFolder folder(dataFolder_);
        std::set<std::string> unclaimed = folder.names();
        for (std::size_t number = 0; number < names_.size(); ++number) {
            std::vector<std::string> names = names_[number].names;
            if (names.empty())
                continue;
            TracePart part{.name = names.front(),
                           .host = index.bindings.hostNames()[raw(index.bindings.hostOfTrace(number))],
                           .ownHost = index.bindings.profile(number).host,
                           .range = names_[number].range};
            std::ranges::copy(names_[number].formatOneNames, std::back_inserter(names));
            part.otherNames = folder.find(std::move(names));
            part.otherNames.erase(part.name);
            for (const std::string& name : part.otherNames)
                unclaimed.erase(name);
            traces_.push_back({number, std::move(part)});
        }
        for (const std::string& name : unclaimed) {
            if (!isFormatOneName(name))
                continue;
            StrayWork stray(folder.read(name));
            if (std::ranges::any_of(traces_, [&](const NamedTrace& trace) { return stray.mayBeOf(trace.part); }))
                strays_.emplace(name, std::move(stray));
        }
    }

    fs::path dataFolder_;
    Receiver<TraceIdentity> receive_;
    /// By trace, as far as they are known.
    std::vector<TraceNames> names_;
    bool hasLooked_ = false;
    std::vector<NamedTrace> traces_;
    std::map<std::string, StrayWork> strays_;
};

} // namespace

Ticket requestTraceIdentity(Scheduler& scheduler, fs::path dataFolder, Receiver<TraceIdentity> receive) {
    // In the background, so that the reading goes on while it waits.
    return scheduler.submit(std::make_unique<IdentityJob>(std::move(dataFolder), std::move(receive)),
                            Priority::Background);
}

} // namespace weft
