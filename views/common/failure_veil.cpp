#include "views/common/failure_veil.hpp"

#include "views/common/text.hpp"
#include "views/common/theme.hpp"
#include "views/model/request.hpp"

#include <QEvent>
#include <QPainter>

namespace weft {

QWidget* FailureVeil::createView(RequestTracker& requests, const std::function<QWidget*()>& create) {
    return (new FailureVeil(*requests.createView(create), requests))->parentWidget();
}

FailureVeil::FailureVeil(QWidget& view, const RequestTracker& requests) : QLabel(&view), requests_(requests) {
    setTextFormat(Qt::PlainText);
    setAlignment(Qt::AlignCenter);
    setWordWrap(true);
    setMargin(12);
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    view.installEventFilter(this);
    connect(&requests, &RequestTracker::failuresChanged, this, &FailureVeil::refresh, Qt::QueuedConnection);
}

void FailureVeil::refresh() {
    const QString sentence = displayText(requests_.failureOf(parentWidget()));
    setText(sentence);
    setGeometry(parentWidget()->rect());
    setVisible(!sentence.isEmpty());
    raise();
}

bool FailureVeil::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize)
        setGeometry(parentWidget()->rect());
    return false;
}

void FailureVeil::paintEvent(QPaintEvent* event) {
    const QColor base = palette().color(QPalette::Base);
    const int plateHeight = heightForWidth(width());
    QPainter(this).fillRect(rect(), withAlpha(base, 150));
    QPainter(this).fillRect(0, (height() - plateHeight) / 2, width(), plateHeight, base);
    QLabel::paintEvent(event);
}

} // namespace weft
