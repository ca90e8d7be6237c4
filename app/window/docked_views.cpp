#include "app/window/docked_views.hpp"

#include "views/bookmarks/bookmark_list.hpp"
#include "views/event_list/event_list.hpp"
#include "views/inspector/inspector.hpp"
#include "views/latency/latency_view.hpp"
#include "views/properties/properties_view.hpp"
#include "views/statistics/statistics_view.hpp"
#include "views/why/why_view.hpp"

namespace weft {

const std::vector<DockedView>& dockedViews() {
    static const std::vector<DockedView> views{
        {"events", "Events", Qt::BottomDockWidgetArea, {"Ctrl+3"}, makeView<EventList>},
        {"statistics", "Statistics", Qt::BottomDockWidgetArea, {"Ctrl+4"}, makeView<StatisticsView>},
        {"latencies", "Latencies", Qt::BottomDockWidgetArea, {"Ctrl+5"}, makeView<LatencyView>},
        {"inspector", "Inspector", Qt::RightDockWidgetArea, {"Ctrl+I"}, makeView<Inspector>},
        {"why", "Why", Qt::RightDockWidgetArea, {"Ctrl+6"}, makeView<WhyView>},
        {"bookmarks", "Bookmarks", Qt::RightDockWidgetArea, {"Ctrl+B"}, makeView<BookmarkList>},
        {"properties", "Properties", Qt::RightDockWidgetArea, {"Alt+Return"}, makeView<PropertiesView>},
    };
    return views;
}

} // namespace weft
