#pragma once

#include "app/drawing/trend_chart.h"
#include "app/workspace/clock.h"
#include "app/workspace/event_stories.h"

namespace rhodes {

inline constexpr int rulerHeight = 24;
inline constexpr int markerLaneHeight = 28;
inline constexpr int lanesTop = rulerHeight + markerLaneHeight;

/// In all of these, `axes.area` is the whole track but for the scales on its right.
void paintGrid(QPainter& painter, const ChartAxes& axes, const Clock& clock);
void paintMarkers(QPainter& painter, const ChartAxes& axes, std::span<const EventMarker> markers);
/// Dims what has not happened yet at the time on show.
void dimFuture(QPainter& painter, const ChartAxes& band, Time now);
/// The playhead, the mark, the loop, and the ruler's labels that these leave room for.
void paintCursors(QPainter& painter, const ChartAxes& axes, const Clock& clock);

QRectF markerBox(const ChartAxes& axes, const EventMarker& marker);

} // namespace rhodes
