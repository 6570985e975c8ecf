#pragma once

#include "app/window/parts/panel.h"
#include "app/workspace/trends.h"
#include "twin/core/units.h"

class QAction;
class QComboBox;

namespace rhodes {

class Track;

/// The bottom panel: the controls of the clock, and the track with the site's headline and the
/// selection's trend.
class Timeline : public Panel {
    Q_OBJECT
public:
    explicit Timeline(Workspace& workspace);

    /// Everything that moves the clock, for a menu. Separators are among them.
    const QList<QAction*>& commands() const { return m_commands; }
    /// Charts this metric for the selection, until the overlay changes.
    void chart(MetricId metric);

private:
    void refresh() override;
    void paintEvent(QPaintEvent* event) override;
    QAction* addCommand(const QString& text, const QKeySequence& keys, const std::function<void()>& act);
    QWidget* makeTransport();
    void changeSpeed(int notches);
    void showClock();
    std::optional<Series> selectionSeries() const;
    QuantityText valueOf(const Series& series) const;

    Track* m_track;
    QComboBox* m_speed;
    QAction* m_play = nullptr;
    QList<QAction*> m_commands;
    std::optional<MetricId> m_charted;
    std::vector<Series> m_series;
};

} // namespace rhodes
