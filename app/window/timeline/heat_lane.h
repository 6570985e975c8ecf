#pragma once

#include "app/window/timeline/lane.h"
#include "app/workspace/trends.h"

namespace rhodes {

/// A heat map of the overlay's metric: a row for each part of the selection, or for each of its peers.
class HeatLane : public Lane {
public:
    explicit HeatLane(Workspace& workspace);

    int leastHeight() const override { return m_rows.empty() ? 0 : 128; }
    bool dimsFuture() const override { return false; }
    void want(TimeRange times, int pixels) override;
    void paint(QPainter& painter, const ChartAxes& axes) const override;
    void paintLabel(QPainter& painter, const QRectF& box) const override;
    QString tipAt(QPointF position, const ChartAxes& axes) const override;
    std::optional<ObjectId> objectAt(QPointF position, const ChartAxes& axes) const override;

private:
    const Series& rowAt(QPointF position, const ChartAxes& axes) const;

    Trends m_trends;
    std::tuple<SitePtr, ObjectId, MetricId> m_chosenFor;
    std::vector<Series> m_rows;
    QString m_caption;
};

} // namespace rhodes
