#include "views/common/page_view.hpp"

#include "views/common/unshaped_font.hpp"

#include <QEvent>
#include <QScrollBar>

namespace weft {

PageView::PageView() {
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setFont(unshapedFont());
    // A bar that comes and goes has each long page laid out twice, and the text jump sideways.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    document()->setDocumentMargin(7);
    // The link's page is gone once it has been followed, and the click that is on its way still uses it.
    connect(
        this, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) { follow(url.toString().split(':')); },
        Qt::QueuedConnection);
}

void PageView::invalidate() {
    isStale_ = !isVisible();
    if (isStale_)
        return;
    const int scrolled = verticalScrollBar()->value();
    setHtml(page());
    verticalScrollBar()->setValue(scrolled);
}

void PageView::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    if (isStale_)
        invalidate();
}

void PageView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        invalidate();
}

} // namespace weft
