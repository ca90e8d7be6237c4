#pragma once

#include "views/model/saved_work.hpp"

class QWidget;

namespace weft {

/// Tries once more to save what `works` hold. If bookmarks are left over, it asks the user and returns false: `retry`
/// or `discard` is then called later, unless the user cancels.
bool saveOrAsk(QWidget& parent, const std::vector<SavedWork*>& works, const std::function<void()>& retry,
               const std::function<void()>& discard);

} // namespace weft
