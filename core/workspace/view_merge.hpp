#pragma once

#include "core/workspace/trace_workspace.hpp"

#include <span>

// How views are put together: those of two windows, and those of the files of several traces.

namespace weft {

/// Does to `theirs` what has turned `before` into `after`.
ViewSettings merged(ViewSettings theirs, const ViewSettings& before, const ViewSettings& after);

/// Adds what `other` says of single rows, and its symbol paths.
void addRows(ViewSettings& view, const ViewSettings& other);

void renameHost(ViewSettings& view, const std::string& from, const std::string& to);

/// The part of `view` that goes into the file with the number `file`. A row stays in each file that holds it in
/// `stored`, and a new one goes to `fileOfHost(its host)`. The first file takes all the rest.
ViewSettings shareOf(const ViewSettings& view, std::size_t file, std::span<const ViewSettings> stored,
                     const std::function<std::optional<std::size_t>(const std::string&)>& fileOfHost);

} // namespace weft
