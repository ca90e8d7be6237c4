#pragma once

#include "core/requests/ticket.hpp"

#include <QCoreApplication>
#include <QThreadPool>
#include <QTimer>

#include <functional>
#include <vector>

namespace weft {

class Request;

/// Knows the requests of one tab, so that a screenshot can wait until all of them are answered.
class RequestTracker {
public:
    bool busy() const;

private:
    friend class Request;
    std::vector<const Request*> requests_;
};

/// Holds the ticket of one kind of request. A new ticket cancels the old one.
class Request {
public:
    explicit Request(RequestTracker& tracker);
    Request(const Request&) = delete;
    Request& operator=(const Request&) = delete;
    virtual ~Request();

    void start(Ticket ticket) { ticket_ = std::move(ticket); }
    void cancel() { ticket_.cancel(); }
    virtual bool busy() const { return ticket_.pending(); }

private:
    RequestTracker& tracker_;
    Ticket ticket_;
};

/// Keeps one result up to date. Any number of changes in a row lead to one request.
class Refresher : public Request {
public:
    /// `ask` may return an empty ticket if there is nothing to ask for.
    Refresher(RequestTracker& tracker, std::function<Ticket()> ask);

    /// Asks again once the running request is answered, so that a stream of changes cannot starve a view.
    void refresh(std::chrono::milliseconds delay = {});
    /// Drops the running request, whose answer would be wrong, and asks again after a pause in the changes.
    void restart(std::chrono::milliseconds delay = {});

    bool busy() const override { return timer_.isActive() || Request::busy(); }

private:
    void schedule(std::chrono::milliseconds delay);
    void askIfFree();

    std::function<Ticket()> ask_;
    QTimer timer_;
};

/// Runs `work` on a pool thread and hands its result to `receive` on the UI thread, unless the ticket is gone by then.
template <class Work, class Receive>
Ticket runInBackground(Work work, Receive receive) {
    auto flags = std::make_shared<Ticket::Flags>();
    QThreadPool::globalInstance()->start([flags, work = std::move(work), receive = std::move(receive)] {
        if (flags->cancelled)
            return;
        auto deliver = [flags, receive, result = work()]() mutable {
            flags->finished = true;
            if (!flags->cancelled)
                receive(std::move(result));
        };
        QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(deliver), Qt::QueuedConnection);
    });
    return Ticket(flags);
}

} // namespace weft
