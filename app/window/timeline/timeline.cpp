#include "app/window/timeline/timeline.h"

#include "app/window/parts/object_rows.h"
#include "app/window/parts/widgets.h"
#include "app/window/parts/wording.h"
#include "app/window/theme/theme.h"
#include "app/window/timeline/track.h"
#include "app/workspace/kpis.h"
#include "twin/core/text.h"

#include <QAction>
#include <QComboBox>
#include <QPainter>
#include <QToolButton>

namespace rhodes {

Timeline::Timeline(Workspace& workspace) : Panel(workspace), m_track(new Track(workspace)), m_speed(new QComboBox)
{
    setMinimumHeight(lanesTop + 84);
    auto* layout = boxLayout<QHBoxLayout>(this, {}, 1);
    layout->addWidget(makeTransport(), 0, Qt::AlignTop);
    layout->addWidget(m_track, 1);

    const auto addSeparator = [this] { addCommand({}, {}, [] {})->setSeparator(true); };
    addSeparator();
    addCommand(tr("Step back"), Qt::Key_Left, [&workspace] { workspace.step(-1); });
    addCommand(tr("Step forward"), Qt::Key_Right, [&workspace] { workspace.step(1); });
    addCommand(tr("Previous event"), Qt::SHIFT | Qt::Key_Left, [&workspace] { workspace.goToEvent(-1); });
    addCommand(tr("Next event"), Qt::SHIFT | Qt::Key_Right, [&workspace] { workspace.goToEvent(1); });
    addSeparator();
    addCommand(tr("Slower"), Qt::Key_BracketLeft, [this] { changeSpeed(-1); });
    addCommand(tr("Faster"), Qt::Key_BracketRight, [this] { changeSpeed(1); });

    QAction* showAll = addCommand(tr("Show the whole timeline"), Qt::CTRL | Qt::Key_0, [this] { m_track->showAll(); });
    showAll->setIcon(icon("frame"));
    QToolButton* showAllButton = actionButton(showAll);
    showAllButton->hide();
    boxLayout<QVBoxLayout>(m_track, {0, rulerHeight, 6, 0})->addWidget(showAllButton, 0, Qt::AlignTop | Qt::AlignRight);
    connect(m_track, &Track::zoomChanged, showAllButton, &QWidget::setVisible);

    connect(&workspace.clock(), &Clock::stateChanged, this, &Timeline::showClock);
    connect(&workspace, &Workspace::opened, this, [this] { m_charted.reset(); });
    connect(&workspace, &Workspace::overlayChanged, this, [this] {
        m_charted.reset();
        refreshNow();
    });
    showClock();
}

QAction* Timeline::addCommand(const QString& text, const QKeySequence& keys, const std::function<void()>& act)
{
    auto* action = new QAction(text, this);
    action->setShortcut(keys);
    action->setIconVisibleInMenu(false);
    connect(action, &QAction::triggered, this, act);
    m_commands << action;
    return action;
}

QWidget* Timeline::makeTransport()
{
    Clock& clock = workspace().clock();
    m_play = addCommand(tr("Play"), Qt::Key_Space, [&clock] { clock.isPlaying() ? clock.pause() : clock.play(); });
    QAction* rewind = addCommand(tr("Rewind"), Qt::Key_Home, [&clock] { clock.seek(clock.extent().first); });
    QAction* follow = addCommand(tr("Go to the latest"), Qt::Key_End, [&clock] { clock.follow(); });
    rewind->setIcon(icon("rewind"));
    follow->setIcon(icon("follow"));
    QToolButton* playButton = actionButton(m_play);
    playButton->setObjectName("play");
    playButton->setFixedSize(32, 32);

    for (const double speed : speedPresets)
        m_speed->addItem((speed < 1 ? QString::number(speed) : toQString(withThousands(std::int64_t(speed)))) + "×");
    m_speed->setObjectName("speed");
    m_speed->setToolTip(tr("Speed  ([ and ])"));
    m_speed->setMaxVisibleItems(int(speedPresets.size()));
    m_speed->setFocusPolicy(Qt::NoFocus);
    connect(m_speed, &QComboBox::activated, this, [&clock](int index) { clock.setSpeed(speedPresets.at(index)); });

    auto* transport = new QWidget;
    transport->setFixedSize(sideWidth, lanesTop);
    auto* layout = boxLayout<QHBoxLayout>(transport, {10, 0, 12, 0}, 6);
    layout->addWidget(actionButton(rewind));
    layout->addWidget(playButton);
    layout->addWidget(actionButton(follow));
    layout->addStretch();
    layout->addWidget(m_speed);
    return transport;
}

void Timeline::changeSpeed(int notches)
{
    workspace().clock().setSpeed(
        speedPresets.at(std::clamp(m_speed->currentIndex() + notches, 0, m_speed->count() - 1)));
}

void Timeline::showClock()
{
    const Clock& clock = workspace().clock();
    m_speed->setCurrentIndex(int(std::ranges::lower_bound(speedPresets, clock.speed()) - speedPresets.begin()));
    const QString verb = clock.isPlaying() ? tr("Pause") : tr("Play");
    if (m_play->text() == verb && !m_play->icon().isNull())
        return;
    m_play->setText(verb);
    m_play->setToolTip(verb + tr("  (Space)"));
    m_play->setIcon(icon(clock.isPlaying() ? "pause" : "play", ink::base));
}

void Timeline::chart(MetricId metric)
{
    m_charted = metric;
    refreshNow();
}

std::optional<Series> Timeline::selectionSeries() const
{
    const Workspace& space = workspace();
    const ObjectId object = space.selection().value_or(rootObject);
    const Kind kind = space.site().kind(object);
    for (const auto metric : {m_charted, {space.overlay()}, headlineMetric(space, kind), {healthOf(kind)}}) {
        if (metric && space.offers(*metric) && !space.site().under(object, space.metrics()[*metric].kind).empty())
            return Series{*metric, space.site().key(object)};
    }
    return {};
}

void Timeline::refresh()
{
    Workspace& space = workspace();
    const std::optional<Series> selected = selectionSeries();
    m_series.clear();
    for (const MetricId metric : kpiMetrics(space.site(), [&](MetricId offered) { return space.offers(offered); })) {
        const Series headline{metric, space.site().key(rootObject)};
        if (m_series.size() < (selected ? 1 : 2) && headline != selected)
            m_series.push_back(headline);
    }
    if (selected)
        m_series.push_back(*selected);

    std::vector<MetricId> metrics(m_series.size());
    std::ranges::transform(m_series, metrics.begin(), &Series::metric);
    space.need(this, std::move(metrics));
    m_track->setSeries(m_series);
    update(0, lanesTop, sideWidth, height());
}

QuantityText Timeline::valueOf(const Series& series) const
{
    const Workspace& space = workspace();
    const ObjectId object = *space.site().find(series.object);
    const Metric metric = laneMetric(space.metrics(), series);
    const Reading reading = read(*space.frame(), series.metric, object);
    if (!reading.isCurrent() || metric.type == MetricType::State)
        return {.number = readingText(space, series.metric, object).toStdString()};
    if (series.metric == healthOf(metric.kind)) {
        const HealthCount count = countHealth(*space.frame(), space.troubles(), object, metric.kind);
        return {withThousands(count.down + count.degraded), "of " + withThousands(count.total - count.unknown)};
    }
    QuantityText text = formatQuantity(reading.value, metric.unit);
    if (reading.total > 1)
        text.unit += "  " + aggregateWord(metric.rollUp).toStdString();
    if (reading.quality == Quality::Partial)
        text.unit += ", partial";
    return text;
}

void Timeline::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(sideWidth, 0, 1, height(), ink::divider);
    const double laneHeight = double(height() - lanesTop) / double(m_series.size());
    double top = lanesTop;
    for (const Series& series : m_series) {
        painter.fillRect(QRectF(0, std::round(top), sideWidth, 1), ink::divider);
        const double middle = std::round(top + laneHeight / 2);
        top += laneHeight;
        QString title = toQString(laneMetric(workspace().metrics(), series).title);
        if (series.object.kind != Kind::Site)
            title += " · " + nameOf(workspace().site(), *workspace().site().find(series.object));
        paintText(painter, QRectF(14, middle - 19, sideWidth - 24, 16), title, regularFont(11), ink::secondary);

        const QuantityText value = valueOf(series);
        const QRectF line(14, middle - 2, sideWidth - 24, 22);
        const double used = paintText(painter, line, toQString(value.number), boldFont(16), ink::primary);
        paintText(painter, line.adjusted(used + 5, 4, 0, 0), toQString(value.unit), regularFont(11), ink::secondary);
    }
}

} // namespace rhodes
