#pragma once

#include <QTextBrowser>

namespace weft {

/// Shows rich text that is written anew when it is out of date and in sight. It never follows a link by itself.
class PageView : public QTextBrowser {
    Q_OBJECT

public:
    PageView();

    void invalidate();

protected:
    virtual QString page() const = 0;
    /// Gets a link's target, split at its colons.
    virtual void follow(const QStringList&) {}

    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    bool isStale_ = true;
};

} // namespace weft
