#pragma once

#include "app/window/file_dialogs.hpp"

#include <QWidget>

class QListWidget;

namespace weft {

/// What the window shows while no trace is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage();

Q_SIGNALS:
    /// Runs the menu command with this name.
    void commandRequested(const QString& name);
    void openRequested(const weft::Paths& paths);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QListWidget* recentList_;
    std::vector<Paths> recent_;
};

} // namespace weft
