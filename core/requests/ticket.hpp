#pragma once

#include <atomic>
#include <memory>

namespace weft {

/// Owns a request. Destroying or overwriting the ticket cancels the request, and nothing of it is delivered after
/// that, not even a result that is already on its way. So a view keeps one ticket per kind of request.
class [[nodiscard]] Ticket {
public:
    struct Flags {
        std::atomic<bool> cancelled = false;
        std::atomic<bool> finished = false;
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

private:
    std::shared_ptr<Flags> flags_;
};

} // namespace weft
