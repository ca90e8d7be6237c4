#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <string>

namespace weft {

/// Takes the sentence that says why a request failed, on the thread that owns the ticket.
using FailureHandler = std::function<void(const std::string&)>;

inline std::string describeFailure(const std::exception& error) {
    const bool lacksMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    std::string cause = lacksMemory ? "there is not enough memory" : error.what();
    return "A result could not be worked out: " + cause + (cause.ends_with('.') ? "" : ".");
}

/// Owns a request. Destroying or overwriting the ticket cancels the request, and nothing of it is delivered after
/// that, not even a result that is already on its way. So a view keeps one ticket per kind of request.
class [[nodiscard]] Ticket {
public:
    struct Flags {
        std::atomic<bool> cancelled = false;
        std::atomic<bool> finished = false;
        // Only the thread that owns the ticket touches these.
        std::string failure;
        FailureHandler onFailure;

        /// False if the owner does not listen.
        bool fail(const std::string& sentence) {
            failure = sentence;
            if (onFailure)
                onFailure(sentence);
            return onFailure != nullptr;
        }
    };

    Ticket() = default;
    explicit Ticket(std::shared_ptr<Flags> flags) : flags_(std::move(flags)) {}
    Ticket(Ticket&&) = default;
    Ticket& operator=(Ticket&& other) noexcept {
        cancel();
        flags_ = std::move(other.flags_);
        return *this;
    }
    ~Ticket() { cancel(); }

    void cancel() {
        if (flags_)
            flags_->cancelled = true;
        flags_.reset();
    }

    /// Whether the request has more to deliver.
    bool pending() const { return flags_ && !flags_->finished; }

    /// A request that throws ends there, and `handle` is told in place of its result.
    void onFailure(FailureHandler handle) {
        if (flags_)
            flags_->onFailure = std::move(handle);
    }
    /// Empty unless it has failed.
    std::string failure() const { return flags_ ? flags_->failure : std::string(); }

private:
    std::shared_ptr<Flags> flags_;
};

} // namespace weft
