#pragma once

#include "app/workspace/trends.h"

namespace rhodes {

/// The charts of those series as CSV, with a row for each stretch of at least `step`. A gap has empty cells.
/// It waits for the disk.
std::string chartTable(const Recording& recording, std::span<const Series> series, TimeRange range, Duration step,
                       const Progress& progress = {});

} // namespace rhodes
