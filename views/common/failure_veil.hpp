#pragma once

#include <QLabel>

#include <functional>

namespace weft {

class RequestTracker;

/// Lies over a view whose result could not be worked out, says why, and dims what is left of the result before. The
/// view's controls work through it, so that something else can be asked for.
class FailureVeil : public QLabel {
    Q_OBJECT

public:
    /// The view that `create` returns, with a veil for the requests that were made with it.
    static QWidget* createView(RequestTracker& requests, const std::function<QWidget*()>& create);

protected:
    bool eventFilter(QObject* view, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    FailureVeil(QWidget& view, const RequestTracker& requests);
    void refresh();

    const RequestTracker& requests_;
};

} // namespace weft
