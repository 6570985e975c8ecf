#pragma once

#include "app/drawing/trend_chart.h"
#include "app/workspace/clock.h"
#include "app/workspace/event_stories.h"

namespace rhodes {

inline constexpr int rulerHeight = 24;
inline constexpr int markerLaneHeight = 28;
inline constexpr int lanesTop = rulerHeight + markerLaneHeight;

struct TrackLane {
    Metric metric;
    std::shared_ptr<const Trend> trend; ///< Null until it has arrived.
};

/// In all of these, `axes.area` is the whole track but for the scale on its right.
void paintRuler(QPainter& painter, const ChartAxes& axes, const Extent& extent);
void paintMarkers(QPainter& painter, const ChartAxes& axes, std::span<const EventMarker> markers);
void paintLanes(QPainter& painter, const ChartAxes& axes, std::span<const TrackLane> lanes);
void paintPlayhead(QPainter& painter, const ChartAxes& axes, const Extent& extent, Time time);

QRectF markerBox(const ChartAxes& axes, const EventMarker& marker);

} // namespace rhodes
