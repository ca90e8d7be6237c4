#pragma once

#include "views/model/navigator.hpp"
#include "views/model/view_keeper.hpp"

#include <QWidget>

namespace weft {

/// One tab of the window: a model and its views.
struct TraceTab {
    explicit TraceTab(const OpenOptions& options) : model(options), navigator(model), keeper(std::in_place, model) {}

    /// The names of its traces.
    QString title() const;

    /// The view of this type, or null.
    template <class View>
    View* view() const {
        for (const auto& each : views) {
            if (auto* found = qobject_cast<View*>(each.get()))
                return found;
        }
        return nullptr;
    }

    TraceModel model;
    Navigator navigator;
    /// Empty if the tab is neither to restore nor to save its view.
    std::optional<ViewKeeper> keeper;
    /// One for each of the window's places for a view. They go before the model does.
    std::vector<std::unique_ptr<QWidget>> views;
};

} // namespace weft
