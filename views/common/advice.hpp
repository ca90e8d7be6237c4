#pragma once

#include "core/queries/summary.hpp"

#include <QString>

#include <initializer_list>

namespace weft {

/// Rich text that names those of `topics` that the trace lacks, and the commands that record them. Empty if it has all.
QString recordingAdviceHtml(const TraceSummary& summary, std::initializer_list<Topic> topics);

/// `command` in a fixed-width font.
QString commandHtml(std::string_view command);

} // namespace weft
