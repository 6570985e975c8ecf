#pragma once

#include "app/window/timeline/lane.h"
#include "app/workspace/history.h"

namespace rhodes {

/// The jobs that ran on the selection, or anywhere, as bars.
class JobLane : public Lane {
public:
    explicit JobLane(Workspace& workspace) : Lane(workspace), m_inquiry(workspace.history()) {}

    int leastHeight() const override;
    bool stretches() const override { return false; }
    void want(TimeRange times, int pixels) override;
    void paint(QPainter& painter, const ChartAxes& axes) const override;
    void paintLabel(QPainter& painter, const QRectF& box) const override;
    QString tipAt(QPointF position, const ChartAxes& axes) const override;

private:
    struct Bar {
        QString text;
        TimeRange during;
        int row = 0;
    };
    static std::vector<Bar> barsOf(std::vector<Job> jobs, const Site& site, ObjectId scope);
    QRectF boxOf(const Bar& bar, const ChartAxes& axes) const;

    Inquiry m_inquiry;
    std::tuple<TimeRange, Time, ObjectId> m_asked;
    std::vector<Bar> m_bars;
    int m_rowCount = 0; ///< It keeps at least one once it has had any, so that the other lanes stand still.
};

} // namespace rhodes
