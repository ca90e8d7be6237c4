#include "app/window/docked_views.hpp"

#include "views/bookmarks/bookmark_list.hpp"
#include "views/event_list/event_list.hpp"
#include "views/inspector/inspector.hpp"
#include "views/properties/properties_view.hpp"

namespace weft {

const std::vector<DockedView>& dockedViews() {
    static const std::vector<DockedView> views{
        {"events", "Events", Qt::BottomDockWidgetArea, {"Ctrl+3"}, makeView<EventList>},
        {"inspector", "Inspector", Qt::RightDockWidgetArea, {"Ctrl+I"}, makeView<Inspector>},
        {"bookmarks", "Bookmarks", Qt::RightDockWidgetArea, {"Ctrl+B"}, makeView<BookmarkList>},
        {"properties", "Properties", Qt::RightDockWidgetArea, {"Alt+Return"}, makeView<PropertiesView>},
    };
    return views;
}

} // namespace weft
