#pragma once

#include "twin/recording/file/store.h"
#include "twin/recording/recording.h"

namespace rhodes::storage {

/// See Recording::forEachTime.
void listSamples(Store& store, MetricId metric, ObjectKey under, TimeRange range,
                 const std::function<void(std::span<const StoredSample>)>& visit);

} // namespace rhodes::storage
