#include "core/decoder/supervisor.hpp"

#include "core/decoder/worker.hpp"
#include "core/import/child_process.hpp"

#include <algorithm>
#include <list>
#include <numeric>

namespace weft {

namespace {

using StreamList = std::vector<std::uint32_t>;

/// Largest first, each to the worker that has least so far.
std::vector<StreamList> shareOut(const std::vector<StreamDescription>& streams, unsigned workers) {
    StreamList bySize(streams.size());
    std::iota(bySize.begin(), bySize.end(), 0);
    std::ranges::stable_sort(bySize, std::greater(), [&](std::uint32_t stream) { return streams[stream].bytes; });
    std::vector<StreamList> shares(std::min<std::size_t>(workers, streams.size()));
    std::vector<std::uint64_t> loads(shares.size());
    for (const std::uint32_t stream : bySize) {
        const auto least = std::ranges::min_element(loads);
        *least += streams[stream].bytes + 1;
        shares[least - loads.begin()].push_back(stream);
    }
    return shares;
}

class Supervisor {
public:
    Supervisor(TraceReader& reader, std::chrono::seconds patience)
        : reader_(reader), described_(reader.description().streams), patience_(patience), streams_(described_.size()),
          unfinished_(described_.size()) {
        for (const StreamDescription& stream : described_)
            totalBytes_ += static_cast<double>(stream.bytes);
    }

    void run(unsigned workers) {
        for (StreamList& share : shareOut(described_, workers))
            start(std::move(share));
        while (unfinished_ > 0) {
            std::vector<ChildProcess*> processes;
            for (Worker& worker : workers_)
                processes.push_back(worker.process.get());
            ChildProcess::await(processes);
            for (auto worker = workers_.begin(); worker != workers_.end();) {
                while (const std::optional<Message> message = worker->process->receive())
                    handle(*worker, *message);
                if (!worker->process->ended()) {
                    ++worker;
                    continue;
                }
                replace(*worker);
                worker = workers_.erase(worker);
            }
        }
    }

private:
    struct Stream {
        std::uint64_t blocksPassedOn = 0;
        /// From its present worker, which repeats the blocks of the one before.
        std::uint64_t blocksReceived = 0;
        std::optional<Timestamp> reached;
        double bytesDone = 0;
        std::vector<std::string> problems;
        bool hasFailedBefore = false;
        bool wasInterruptedBefore = false;
        bool ended = false;
    };

    struct Worker {
        StreamList streams;
        std::uint32_t current = 0;
        std::unique_ptr<ChildProcess> process;
    };

    void start(StreamList streams) {
        std::erase_if(streams, [&](std::uint32_t stream) { return streams_[stream].ended; });
        if (streams.empty())
            return;
        for (const std::uint32_t stream : streams) {
            streams_[stream].blocksReceived = 0;
            streams_[stream].problems.clear();
        }
        auto process = std::make_unique<ChildProcess>([&] { decodeStreams(reader_, streams); }, patience_);
        workers_.push_back({streams, streams.front(), std::move(process)});
    }

    void handle(Worker& worker, const Message& message) {
        Stream& stream = streams_[message.stream];
        switch (message.kind) {
        case MessageKind::Turn: worker.current = message.stream; break;
        case MessageKind::Block:
            if (++stream.blocksReceived <= stream.blocksPassedOn)
                break;
            ++stream.blocksPassedOn;
            stream.reached = unpackSummary(message.body).range.end;
            sendToParent(message);
            reportProgress(message.stream);
            break;
        case MessageKind::Problem: stream.problems.emplace_back(message.body); break;
        case MessageKind::StreamEnd: end(message.stream); break;
        case MessageKind::Failure: exitWithFailure(message.body);
        default: break;
        }
    }

    void replace(const Worker& worker) {
        Stream& stream = streams_[worker.current];
        if (worker.process->wasInterrupted()) {
            if (!stream.ended && std::exchange(stream.wasInterruptedBefore, true))
                exitWithFailure(describeInterruption(*worker.process));
        } else if (!stream.ended && std::exchange(stream.hasFailedBefore, true)) {
            giveUp(worker.current, worker.process->failure());
        }
        start(worker.streams);
    }

    void giveUp(std::uint32_t index, const std::string& failure) {
        const StreamDescription& described = described_[index];
        Stream& stream = streams_[index];
        stream.problems.push_back(
            describeGap(described.path, "is damaged, and its decoder " + failure, stream.reached));
        if (stream.reached || described.expectedRange) {
            BlockBuilder builder({});
            builder.addMarker(stream.reached ? *stream.reached : described.expectedRange->begin, Marker::LossBegins);
            sendToParent({MessageKind::Block, index, packBlock(builder.finish(described.cpu))});
        }
        end(index);
    }

    void end(std::uint32_t index) {
        streams_[index].ended = true;
        // Problems wait for the last stream, so that their order does not depend on the workers' timing.
        if (--unfinished_ == 0)
            for (const Stream& stream : streams_)
                for (const std::string& problem : stream.problems)
                    sendToParent({MessageKind::Problem, 0, problem});
        sendToParent({MessageKind::StreamEnd, index});
        reportProgress(index);
    }

    /// Libraries do not tell how far into a file they are, so a stream's time stands for its bytes.
    void reportProgress(std::uint32_t index) {
        Stream& stream = streams_[index];
        const std::optional<TimeRange>& range = described_[index].expectedRange;
        const auto sinceBegin = [&](Timestamp time) {
            return static_cast<double>(toNs(time)) - static_cast<double>(toNs(range->begin));
        };
        double part = stream.ended ? 1 : 0;
        if (!stream.ended && range && sinceBegin(range->end) > 0)
            part = std::clamp(sinceBegin(*stream.reached) / sinceBegin(range->end), 0.0, 1.0);
        const double bytes = part * static_cast<double>(described_[index].bytes);
        bytesDone_ += bytes - std::exchange(stream.bytesDone, bytes);

        constexpr double step = 0.002;
        if (const double share = bytesDone_ / totalBytes_; share >= reported_ + step && share < 1 - step) {
            reported_ = share;
            sendProgress(share);
        }
    }

    TraceReader& reader_;
    const std::vector<StreamDescription>& described_;
    std::chrono::seconds patience_;
    std::vector<Stream> streams_;
    std::size_t unfinished_;
    std::list<Worker> workers_;
    double totalBytes_ = 1;
    double bytesDone_ = 0;
    double reported_ = 0;
};

} // namespace

void superviseWorkers(TraceReader& reader, unsigned workers, std::chrono::seconds patience) {
    Supervisor(reader, patience).run(workers);
}

void sendProgress(double share) {
    sendToParent({MessageKind::Progress, 0, {reinterpret_cast<const char*>(&share), sizeof share}});
}

} // namespace weft
