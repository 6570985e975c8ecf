#pragma once

#include "twin/state/frame.h"

#include <functional>

namespace rhodes {

MetricId excessTemperatureMetric();
/// Whether a source of these metrics has all that the excess is worked out from.
bool givesExcessTemperature(std::span<const MetricId> offered);

using FrameReader = std::function<FramePtr(Time, std::span<const MetricId>)>;

/// The frame that `read` gives, with gpu.excess_temperature where that is among `metrics`: how much warmer
/// each GPU has been over the last minute than the thermal model expects from its power and its coolant.
/// The model's two constants are first fitted to all the GPUs of the type, so what they share does not show.
FramePtr withExcessTemperature(const FrameReader& read, Time time, std::span<const MetricId> metrics);

} // namespace rhodes
