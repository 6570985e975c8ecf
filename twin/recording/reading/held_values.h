#pragma once

#include "twin/recording/file/store.h"
#include "twin/recording/reading/selection.h"

namespace rhodes::storage {

/// The values of a selection by slot, with those that are stale as missing.
using HeldValuesVisitor = std::function<void(TimeRange during, std::span<const double> values)>;

/// Replays a range as stretches in which the values hold. Every sample is in at least one, which may
/// be of no length. In a large selection, samples of different series that fall in one bucket of width
/// `grain` may be taken as simultaneous, so the cost follows the samples and not samples × series.
void replayHeldValues(Store& store, const Contents& contents, MetricId metric, const Selection& selection,
                      TimeRange range, Duration grain, const HeldValuesVisitor& visit);

} // namespace rhodes::storage
