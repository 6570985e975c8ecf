#pragma once

#include "twin/state/frame.h"

namespace rhodes {

struct Ranking {
    std::vector<ObjectId> objects;
    std::uint32_t ranked = 0; ///< How many had a fresh value to rank by.
};

/// The objects under `scope` with the highest or lowest fresh values, the most extreme first. Equal
/// values keep the order of the tree. Chunks that cannot hold a winner are passed over unread.
Ranking rank(const Frame& frame, MetricId metric, ObjectId scope, bool highest, std::size_t limit);

} // namespace rhodes
