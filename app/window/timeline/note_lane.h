#pragma once

#include "app/window/timeline/lane.h"
#include "twin/recording/recording.h"

namespace rhodes {

/// The notes, each at its time. It shows only while there are any.
class NoteLane : public Lane {
public:
    explicit NoteLane(Workspace& workspace);

    const Note* noteAt(QPointF position, const ChartAxes& axes) const;

    int leastHeight() const override;
    bool stretches() const override { return false; }
    bool dimsFuture() const override { return false; }
    void want(TimeRange /*times*/, int /*pixels*/) override {}
    void paint(QPainter& painter, const ChartAxes& axes) const override;
    void paintLabel(QPainter& painter, const QRectF& box) const override;
    QString tipAt(QPointF position, const ChartAxes& axes) const override;

private:
    /// A plate ends where the next begins.
    std::vector<std::pair<QRectF, const Note*>> plates(const ChartAxes& axes) const;
};

} // namespace rhodes
