#pragma once

#include "core/scheduler/ticket.hpp"

#include <QCoreApplication>
#include <QThreadPool>
#include <QTimer>

#include <functional>
#include <vector>

class QWidget;

namespace weft {

class Request;

/// Knows the requests of one tab, so that a screenshot can wait until all of them are answered, and a view can tell
/// which of them failed.
class RequestTracker : public QObject {
    Q_OBJECT

public:
    bool busy() const;

    /// The requests that are made while `create` runs are those of the view that it returns.
    QWidget* createView(const std::function<QWidget*()>& create);
    /// Why a request of this view has no result, or empty. Null stands for those of no single view.
    std::string failureOf(const QWidget* view) const;
    /// The same of any request.
    std::string failure() const;

Q_SIGNALS:
    void failuresChanged();

private:
    friend class Request;
    std::vector<Request*> requests_;
};

/// Holds the ticket of one kind of request. A new ticket cancels the old one.
class Request {
public:
    explicit Request(RequestTracker& tracker);
    Request(const Request&) = delete;
    Request& operator=(const Request&) = delete;
    virtual ~Request();

    /// Its view shows a failure without being told. `onFailure` is for what else has to be done then.
    void start(Ticket ticket, FailureHandler onFailure = {});
    void cancel() { start({}); }
    virtual bool busy() const { return ticket_.pending(); }

private:
    friend class RequestTracker;
    RequestTracker& tracker_;
    const QWidget* view_ = nullptr;
    Ticket ticket_;
};

/// Keeps one result up to date. Any number of changes in a row lead to one request.
class Refresher : public Request {
public:
    /// `ask` may return an empty ticket if there is nothing to ask for.
    Refresher(RequestTracker& tracker, std::function<Ticket()> ask, FailureHandler onFailure = {});

    /// Asks again once the running request is answered, so that a stream of changes cannot starve a view.
    void refresh(std::chrono::milliseconds delay = {});
    /// Drops the running request, whose answer would be wrong, and asks again after a pause in the changes.
    void restart(std::chrono::milliseconds delay = {});

    bool busy() const override { return timer_.isActive() || Request::busy(); }

private:
    void schedule(std::chrono::milliseconds delay);
    void askIfFree();

    std::function<Ticket()> ask_;
    FailureHandler onFailure_;
    QTimer timer_;
};

/// Runs `work` on a pool thread and hands its result to `receive` on the UI thread, unless the ticket is gone by then.
template <class Work, class Receive>
Ticket runInBackground(Work work, Receive receive) {
    auto flags = std::make_shared<Ticket::Flags>();
    QThreadPool::globalInstance()->start([flags, work = std::move(work), receive = std::move(receive)] {
        if (flags->cancelled)
            return;
        const auto post = [&](auto answer) {
            auto deliver = [flags, answer = std::move(answer)]() mutable {
                flags->finished = true;
                if (!flags->cancelled)
                    answer();
            };
            QMetaObject::invokeMethod(QCoreApplication::instance(), std::move(deliver), Qt::QueuedConnection);
        };
        try {
            post([receive, result = work()]() mutable { receive(std::move(result)); });
        } catch (const std::exception& error) {
            post([flags, sentence = describeFailure(error)] { flags->fail(sentence); });
        }
    });
    return Ticket(flags);
}

} // namespace weft
