#pragma once

#include "app/window/parts/panel.h"
#include "app/window/timeline/track_painting.h"
#include "app/workspace/trends.h"

#include <QPixmap>

namespace rhodes {

/// Time from left to right, with its events and trends. Dragging scrubs, the wheel zooms at the
/// pointer, and dragging with another button pans.
class Track : public Panel {
    Q_OBJECT
public:
    explicit Track(Workspace& workspace);

    void setSeries(std::vector<Series> series);
    ChartAxes axes() const;
    const std::vector<EventMarker>& markers() const { return m_markers; }
    void showAll() { setZoom({}); }

Q_SIGNALS:
    void zoomChanged(bool isZoomed);

private:
    void refresh() override;
    void askForMarkers();
    void redraw();
    TimeRange wholeRange() const;
    void setZoom(std::optional<TimeRange> range);
    void keepPlayheadInView();
    void panBy(double pixels);
    const EventMarker* markerAt(QPointF position) const;

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    std::vector<Series> m_series;
    Trends m_trends;
    Inquiry m_markerInquiry;
    std::vector<EventMarker> m_markers;
    std::tuple<TimeRange, Time, int> m_markersAsked;
    std::optional<TimeRange> m_zoom;
    QPixmap m_backdrop; ///< All but the playhead, which moves far more often.
    TimeRange m_backdropTimes;
    double m_pointerX = 0;
    bool m_isScrubbing = false;
    bool m_playsAfterScrubbing = false;
};

/// The metric as a lane shows it: over many objects, health is the number that are not ok.
Metric laneMetric(const MetricRegistry& metrics, const Series& series);

} // namespace rhodes
