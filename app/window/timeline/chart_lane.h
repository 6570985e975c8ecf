#pragma once

#include "app/window/timeline/lane.h"
#include "app/workspace/trends.h"
#include "twin/core/units.h"

namespace rhodes {

/// The trend of one metric of one object or subtree, beside its value at the time on show.
class ChartLane : public Lane {
public:
    ChartLane(Workspace& workspace, const Series& series);

    const Series& series() const { return m_series; }

    int leastHeight() const override { return 42; }
    void want(TimeRange times, int pixels) override;
    void paint(QPainter& painter, const ChartAxes& axes) const override;
    void paintLabel(QPainter& painter, const QRectF& box) const override;
    QString tipAt(QPointF position, const ChartAxes& axes) const override;
    std::optional<ObjectId> objectAt(QPointF position, const ChartAxes& axes) const override;

private:
    QuantityText valueOf(ObjectId object) const;

    Series m_series;
    Trends m_trends;
    std::optional<Trends> m_branchTrends;
};

/// The ends of a lane's range, in the gutter to its right.
void paintScale(QPainter& painter, const QRectF& lane, Interval values, const Metric& metric);
/// What the trend held at that time: "62 °C", "mean 62 °C, from 60 °C to 89 °C" or "no data".
QString describeTrendAt(const Trend& trend, Time time, const Metric& metric);

} // namespace rhodes
