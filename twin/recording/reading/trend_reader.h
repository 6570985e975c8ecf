#pragma once

#include "twin/recording/file/store.h"
#include "twin/recording/trend.h"

namespace rhodes::storage {

/// See Recording::trend.
Trend readTrend(Store& store, MetricId metric, ObjectKey object, TimeRange range, std::uint32_t bucketCount,
                const Progress& progress);

} // namespace rhodes::storage
