#pragma once

#include <QKeySequence>
#include <QString>

#include <functional>
#include <vector>

class QWidget;

namespace weft {

class TraceModel;

/// Makes a tab's instance of a view.
using ViewFactory = std::function<QWidget*(TraceModel&)>;

template <class View>
QWidget* makeView(TraceModel& model) {
    return new View(model);
}

struct DockedView {
    /// For `--view`, TraceModel::viewRequested() and the saved layout.
    QString name;
    QString title;
    /// Views of one area start as tabs, with the first in front.
    Qt::DockWidgetArea area;
    QKeySequence key;
    ViewFactory create;
};

/// The views around the timeline. An entry here gives a view its dock, its menu item and an instance in each tab.
const std::vector<DockedView>& dockedViews();

} // namespace weft
