#include "app/window/timeline/track_painting.h"

#include "app/drawing/style.h"
#include "app/window/parts/widgets.h"
#include "app/window/parts/wording.h"
#include "app/window/timeline/time_ticks.h"
#include "twin/core/units.h"

#include <QPainter>

namespace rhodes {

namespace {

constexpr double scaleWidth = 60;

void paintScale(QPainter& painter, const QRectF& lane, Interval values, const Metric& metric)
{
    const auto label = [&](double value, double top) {
        const QString text = toQString(formatReading({.value = value}, metric));
        paintText(painter, QRectF(lane.right() + 4, top, scaleWidth - 4, 14), text, regularFont(10), ink::muted,
                  Qt::AlignRight);
    };
    label(values.high, lane.top() + 3);
    label(values.low, lane.bottom() - 17);
}

} // namespace

void paintRuler(QPainter& painter, const ChartAxes& axes, const Extent& extent)
{
    for (const TimeTick& tick : timeTicks(extent, axes.times, int(axes.area.width() / 96))) {
        const double x = std::round(axes.x(tick.time));
        painter.fillRect(QRectF(x, lanesTop, 1, axes.area.height()), translucent(ink::divider, 0.6F));
        const double width = textWidth(tick.label, regularFont(11));
        paintText(painter, QRectF(std::max(6.0, x - width / 2), 2, width, rulerHeight - 2), tick.label, regularFont(11),
                  ink::muted);
    }
}

QRectF markerBox(const ChartAxes& axes, const EventMarker& marker)
{
    return {std::max(1.0, std::round(axes.x(marker.event.time)) - 8), rulerHeight + 5, 16, 16};
}

void paintMarkers(QPainter& painter, const ChartAxes& axes, std::span<const EventMarker> markers)
{
    double labelledUntil = 0;
    for (std::size_t index = 0; index < markers.size(); ++index) {
        const QRectF box = markerBox(axes, markers[index]);
        const double next = index + 1 < markers.size() ? markerBox(axes, markers[index + 1]).left() : axes.area.right();
        const QString label = titleOf(markers[index].event);
        const double width = textWidth(label, regularFont(11));
        const QColor colour = markers[index].event.severity == Severity::Info ? ink::secondary : ink::primary;
        // A label goes to the right, else to the left, else it is left to the tool tip.
        const bool fitsRight = box.right() + width + 12 <= next;
        if (fitsRight || box.left() - width - 12 >= labelledUntil) {
            const double left = fitsRight ? box.right() + 4 : box.left() - width - 4;
            paintText(painter, QRectF(left, box.top(), width, box.height()), label, regularFont(11), colour);
        }
        labelledUntil = box.right() + (fitsRight ? width + 4 : 0);
    }
    // The worst go on top where marks overlap.
    for (const Severity severity : {Severity::Info, Severity::Warning, Severity::Critical}) {
        for (const EventMarker& marker : markers) {
            if (marker.event.severity == severity && marker.event.time >= axes.times.from)
                paintMark(painter, markerBox(axes, marker), severity);
        }
    }
}

void paintLanes(QPainter& painter, const ChartAxes& axes, std::span<const TrackLane> lanes)
{
    const double height = (axes.area.height() - lanesTop) / double(lanes.size());
    double top = lanesTop;
    for (const TrackLane& lane : lanes) {
        const QRectF box(axes.area.left(), std::round(top), axes.area.width(), height);
        top += height;
        painter.fillRect(QRectF(0, box.top(), box.right() + scaleWidth + 8, 1), ink::divider);
        const auto values = lane.trend ? valueRange(*lane.trend, axes.times, lane.metric) : std::nullopt;
        if (!values)
            continue;
        paintTrend(painter, *lane.trend, {box.adjusted(0, 10, 0, -8), axes.times, *values});
        paintScale(painter, box, *values, lane.metric);
    }
}

void paintPlayhead(QPainter& painter, const ChartAxes& axes, const Extent& extent, Time time)
{
    const double x = std::round(std::clamp(axes.x(time), axes.area.left(), axes.area.right()));
    // What has not happened yet at the time on show is dimmed.
    painter.fillRect(QRectF(x, lanesTop + 1, axes.area.right() - x, axes.area.height()), translucent(ink::panel, 0.5F));
    if (time < axes.times.from || time > axes.times.to)
        return;
    painter.fillRect(QRectF(x, rulerHeight - 4, 1.5, axes.area.height()), ink::accent);

    const bool isFine = extent.step < std::chrono::seconds(1) || axes.times.length() < std::chrono::seconds(20);
    const QString label = timeLabel(extent, time, Duration(isFine ? 1 : 1000)) + (extent.grows ? "" : " UTC");
    // Zeros are the widest digits, so the plate keeps its width as the time runs.
    QString widest = label;
    std::ranges::replace_if(widest, [](QChar letter) { return letter.isDigit(); }, '0');
    const double width = textWidth(widest, boldFont(11)) + 14;
    const QRectF plate(std::clamp(x - width / 2, 0.0, std::max(0.0, axes.area.right() + scaleWidth - width)), 3, width,
                       18);
    paintPlate(painter, plate, ink::accent, Qt::NoPen, 4);
    paintText(painter, plate, label, boldFont(11), ink::base, Qt::AlignHCenter);
}

} // namespace rhodes
