#include "app/window/wall/wall_painter.h"

#include "app/drawing/hud/sprites.h"
#include "app/drawing/trend_chart.h"
#include "app/window/alarms/alarm_card.h"
#include "app/window/parts/widgets.h"
#include "app/window/parts/wording.h"
#include "app/window/theme/theme.h"
#include "app/workspace/alarm_desk.h"
#include "app/workspace/kpis.h"
#include "app/workspace/live_source.h"
#include "app/workspace/ranking.h"
#include "app/workspace/workspace.h"
#include "render/overlay.h"
#include "twin/core/text.h"

#include <QDateTime>
#include <QPainter>

namespace rhodes {
namespace {

constexpr double margin = 24;
constexpr double gutter = 16;
constexpr double inset = 20;
constexpr double radius = 10;

QRectF share(const QRectF& box, std::size_t index, std::size_t count)
{
    const double width = (box.width() + gutter) / double(count);
    return {box.left() + width * double(index), box.top(), width - gutter, box.height()};
}

QRectF lineIn(const QRectF& box, double top, double height)
{
    return {box.left() + inset, box.top() + top, box.width() - 2 * inset, height};
}

QString quantityText(double value, const Metric& metric)
{
    return toQString(formatQuantity(value, metric.unit).joined());
}

/// "Hottest GPU", "GPU load", or the place that it is of.
QString chartTitle(const Site& site, const Metric& metric, ObjectId object)
{
    if (object != rootObject) {
        const bool isPart = site.kind(site.parent(object)) == Kind::Server || site.kind(object) == Kind::Cdu;
        return shortPathOf(site, object, isPart ? 2 : 1) +
               (metric.unit == "°C" ? "" : ' ' + shortTitleOf(metric).toLower());
    }
    const bool isHottest =
        metric.unit == "°C" && metric.rollUp == Aggregate::Max && metric.name.ends_with(".temperature");
    return isHottest ? QObject::tr("Hottest %1").arg(toQString(kindNoun(metric.kind))) : toQString(metric.title);
}

} // namespace

WallLayout::WallLayout(QSizeF screen) : scale(std::min(screen.width() / 1600, screen.height() / 900))
{
    const QRectF sheet = QRectF({}, screen / scale).adjusted(margin, 0, -margin, -margin);
    header = {sheet.left(), 0, sheet.width(), 84};
    kpis = {sheet.left(), header.bottom(), sheet.width(), 136};
    alarms = {QPointF(sheet.right() - 448, kpis.bottom() + gutter), sheet.bottomRight()};
    trends = {sheet.left(), sheet.bottom() - 168, alarms.left() - gutter - sheet.left(), 168};
    legend = {trends.left(), trends.top() - 44, trends.width(), 44};
    scene = {QPointF(sheet.left(), alarms.top()), legend.topRight()};
}

void WallPainter::paintHeader(const QRectF& box, const QString& notice)
{
    QRectF room = box;
    room.setRight(paintClock(room) - 28);
    room.setRight(paintFreshness(room) - 28);
    icon("logo").paint(&m_painter, QRect(int(box.left()), 24, 36, 36));
    room.setLeft(box.left() + 52);
    const QString title = m_workspace.site().data().provisional
                              ? toQString(counted(m_workspace.site().count(Kind::Server), "host", "hosts"))
                              : toQString(m_workspace.site().title());
    room.setLeft(room.left() + paintText(m_painter, room, title, boldFont(34), ink::primary) + 16);
    QStringList words;
    for (const std::string& caveat : m_workspace.source().caveats())
        words << toQString(caveat);
    if (!m_workspace.live())
        words.prepend(toQString(m_workspace.source().caption));
    paintText(m_painter, room.translated(0, 3), notice.isEmpty() ? words.join(" · ") : notice, regularFont(22),
              notice.isEmpty() ? ink::secondary : ink::link, Qt::AlignLeft, Qt::ElideMiddle);
}

/// With the source's badge. Gives its left edge.
double WallPainter::paintClock(QRectF box)
{
    const SourceInfo& source = m_workspace.source();
    const Time shown = m_workspace.frame()->time();
    const LiveNews* news = m_workspace.liveNews();
    QString time = timeLabel(m_workspace.clock(), shown);
    QString zone = m_workspace.clock().style().basis == TimeStyle::Basis::Utc ? "UTC" : "";
    if (news) {
        const auto local =
            QDateTime::fromMSecsSinceEpoch((source.isRewound ? shown : news->now()).time_since_epoch().count());
        time = local.toString("HH:mm:ss");
        zone = local.timeZoneAbbreviation();
    }
    box.setRight(box.right() -
                 paintText(m_painter, box.translated(0, 8), zone, regularFont(20), ink::secondary, Qt::AlignRight) -
                 10);
    // Each digit has a cell of its own, so that the clock stands still.
    for (auto letter = time.crbegin(); letter != time.crend(); ++letter) {
        const double width = textWidth(letter->isDigit() ? "0" : QString(*letter), boldFont(46));
        paintText(m_painter, {box.right() - width - 4, box.top(), width + 8, box.height()}, *letter, boldFont(46),
                  ink::primary, Qt::AlignHCenter);
        box.setRight(box.right() - width);
    }

    const bool isHeard = news && news->dataAge();
    const bool isLive = isHeard && !source.isRewound;
    const QString badge = news && !isHeard && !source.isRewound ? QObject::tr("NO DATA") : toQString(source.badge());
    const double width = textWidth(badge, boldFont(24)) + (isLive ? 56 : 32);
    const QRectF plate(box.right() - 22 - width, box.center().y() - 21, width, 42);
    const bool isPlain = isLive && source.isMeasured();
    const QColor colour = source.isRewound   ? ink::warning
                          : news && !isHeard ? ink::dataQuality
                          : isPlain          ? ink::primary
                                             : ink::link;
    const bool isSolid = isPlain || (news && !isLive);
    paintPlate(m_painter, plate, isSolid ? colour : ink::selected,
               isSolid ? QPen(Qt::NoPen) : QPen(colour, 1.5, Qt::DashLine));
    if (isLive)
        paintPlate(m_painter, {plate.left() + 16, plate.center().y() - 6, 12, 12}, isSolid ? ink::base : colour);
    paintText(m_painter, plate.adjusted(0, 0, -16, 0), badge, boldFont(24), isSolid ? ink::base : colour,
              Qt::AlignRight);
    return plate.left();
}

/// Gives its left edge.
double WallPainter::paintFreshness(QRectF box)
{
    const LiveNews* news = m_workspace.liveNews();
    const auto put = [&](const QString& text, const QFont& font, const QColor& colour, double gap) {
        box.setRight(box.right() - paintText(m_painter, box, text, font, colour, Qt::AlignRight) - gap);
    };
    if (!news)
        return box.right();
    if (m_workspace.source().isRewound) {
        const QString behind = toQString(formatRoughly(news->now() - m_workspace.frame()->time()));
        put(QObject::tr("%1 ago · End returns").arg(behind), boldFont(22), ink::warning, 28);
    }
    const auto age = news->dataAge() ? news->dataAge() : news->silence();
    put(age ? toQString(formatRoughly(*age)) : QObject::tr("unknown"), boldFont(22),
        news->dataAge() ? ink::primary : ink::dataQuality, 7);
    put(QObject::tr("Data age"), regularFont(22), ink::secondary, 0);
    const std::vector<FeedStatus> feeds = news->allFeeds();
    const auto ailing =
        std::ranges::count_if(feeds, [](const auto& feed) { return feed.state > FeedStatus::State::Live; });
    if (ailing > 0) {
        box.setRight(box.right() - 28);
        put(feeds.size() == 1 ? QObject::tr("Feed %1").arg(toQString(stateWord(feeds.front().state)))
                              : QObject::tr("%1 of %2 feeds failing").arg(ailing).arg(feeds.size()),
            regularFont(22), ink::dataQuality, 34);
        paintMark(m_painter, {box.right(), box.center().y() - 13, 26, 26}, Priority::DataQuality);
    }
    return box.right();
}

void WallPainter::paintKpis(const QRectF& box)
{
    for (std::size_t index = 0; index < m_series.kpis.size(); ++index)
        paintKpi(share(box, index, m_series.kpis.size()), m_series.kpis[index]);
}

void WallPainter::paintKpi(const QRectF& box, MetricId metric)
{
    const Frame& frame = *m_workspace.frame();
    const Kpi kpi = readKpi(frame, m_workspace.troubles(), metric);
    const Reading reading = read(frame, metric, rootObject);
    const Kind kind = frame.metrics()[metric].kind;
    const Summary summary = frame.column(metric).summarise({0, frame.site().count(kind)}, frame.time());
    paintCardGround(box);
    const QRectF top = lineIn(box, 12, 28);
    const QString title = kind == Kind::Battery ? QObject::tr("Battery") : toQString(kpi.title);
    const double used = paintText(m_painter, top, title, regularFont(22), ink::secondary);
    QString context = toQString(kpi.context);
    if (summary.stale > 0 || reading.quality == Quality::Partial)
        context = toQString(withThousands(summary.stale > 0 ? summary.stale : summary.total - summary.fresh)) +
                  (summary.stale > 0 ? QObject::tr(" stale") : QObject::tr(" unknown"));
    if (kpi.isCurrent)
        paintText(m_painter, top.adjusted(used + 10, 1, 0, 0), context, regularFont(18),
                  summary.stale > 0 ? ink::dataQuality : ink::muted, Qt::AlignRight);

    const QRectF middle = lineIn(box, 40, 68);
    const QRectF bar = lineIn(box, 116, 8);
    if (!kpi.isCurrent) {
        const QString word = !m_workspace.holds(metric) ? "…"
                             : summary.stale > 0        ? QObject::tr("stale")
                                                        : QObject::tr("no data");
        paintText(m_painter, middle, word, boldFont(52), ink::muted);
        paintHatch(bar);
        return;
    }
    const QString number = toQString(kpi.value.number);
    const double unitWidth = textWidth(toQString(kpi.value.unit), regularFont(26)) + 8;
    const int size = std::min(64, int(64 * (middle.width() - unitWidth) / textWidth(number, boldFont(64))));
    const double width = paintText(m_painter, middle, number, boldFont(size), ink::primary);
    paintText(m_painter, middle.adjusted(width + 8, size * 0.42, 0, 0), toQString(kpi.value.unit), regularFont(26),
              ink::secondary);
    paintPlate(m_painter, bar, ink::divider, Qt::NoPen, 3);
    if (metric == healthOf(kind))
        paintHealthBar(bar, kind);
    else
        paintRangeBar(bar, metric);
}

void WallPainter::paintHealthBar(const QRectF& bar, Kind kind)
{
    const HealthCount count = countHealth(*m_workspace.frame(), m_workspace.troubles(), rootObject, kind);
    m_painter.fillRect(bar, ink::secondary);
    double right = bar.right();
    const auto part = [&](std::uint32_t objects) {
        // One in a million must still show.
        const double width = objects == 0 ? 0 : std::max(4.0, bar.width() * objects / count.total);
        const double end = std::exchange(right, std::max(bar.left(), right - width));
        return QRectF(right, bar.top(), end - right, bar.height());
    };
    paintHatch(part(count.unknown));
    m_painter.fillRect(part(count.down), ink::critical);
    m_painter.fillRect(part(count.degraded), ink::warning);
}

/// The present value, against where it has been in the charts' time.
void WallPainter::paintRangeBar(const QRectF& bar, MetricId metric)
{
    const Metric& definition = m_workspace.metrics()[metric];
    const double value = read(*m_workspace.frame(), metric, rootObject).value;
    const auto trend = m_trends.find({metric, m_workspace.site().key(rootObject)});
    const Interval lately =
        (trend ? valueRange(*trend, m_series.times, definition) : std::nullopt).value_or(Interval{value, value});
    const Interval scale = definition.scale.value_or(Interval{0, 1.25 * std::max({lately.high, value, 1.0})});
    const auto across = [&](double at) {
        return bar.left() + bar.width() * std::clamp((at - scale.low) / (scale.high - scale.low), 0.0, 1.0);
    };
    m_painter.fillRect(QRectF(QPointF(across(lately.low), bar.top()), QPointF(across(lately.high), bar.bottom())),
                       translucent(ink::accent, 0.35F));
    paintPlate(m_painter, {across(value) - 2, bar.top() - 4, 4, 16}, ink::primary, Qt::NoPen, 2);
}

void WallPainter::paintTrends(const QRectF& box)
{
    for (std::size_t index = 0; index < m_series.charts.size(); ++index)
        paintChart(share(box, index, m_series.charts.size()), m_series.charts[index]);
}

void WallPainter::paintChart(const QRectF& box, const Series& series)
{
    const Site& site = m_workspace.site();
    const auto object = site.find(series.object);
    if (!object)
        return;
    const Metric& metric = m_workspace.metrics()[series.metric];
    const Reading reading = read(*m_workspace.frame(), series.metric, *object);
    paintCardGround(box);
    const QRectF top = lineIn(box, 12, 32);
    const QString now =
        reading.isCurrent() ? quantityText(reading.value, metric) : toQString(qualityName(reading.quality));
    const double used =
        paintText(m_painter, top, now, boldFont(26), reading.isCurrent() ? ink::primary : ink::muted, Qt::AlignRight);
    paintText(m_painter, top.adjusted(0, 0, -used - 12, 0), chartTitle(site, metric, *object), regularFont(20),
              ink::secondary);
    const QRectF foot = lineIn(box, box.height() - 34, 26);
    paintText(m_painter, foot, "−" + toQString(formatRoughly(m_series.times.length())), regularFont(18), ink::muted);
    paintText(m_painter, foot, m_workspace.source().isRewound ? QObject::tr("then") : QObject::tr("now"),
              regularFont(18), ink::muted, Qt::AlignRight);

    const QRectF area = lineIn(box, 54, box.height() - 92);
    m_painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), ink::divider);
    const auto trend = m_trends.find(series);
    auto values = trend ? valueRange(*trend, m_series.times, metric) : std::nullopt;
    if (!values || trend->from > m_series.times.to)
        return;
    const QuantityText low = formatQuantity(values->low, metric.unit);
    const QuantityText high = formatQuantity(values->high, metric.unit);
    paintText(m_painter, foot, toQString((low.unit == high.unit ? low.number : low.joined()) + " – " + high.joined()),
              regularFont(18), ink::muted, Qt::AlignHCenter);
    values->low -= (values->high - values->low) / 8;
    const ChartAxes axes{area, m_series.times, *values};
    // A total over fewer objects would pass for a fall, so such times are hatched like gaps.
    const double usual = std::ranges::max(trend->buckets, {}, &TrendBucket::coverage).coverage;
    const auto isThin = [&](const TrendBucket& bucket) { return bucket.coverage < 0.9 * usual; };
    const Time settled = m_series.times.to - (reading.isCurrent() ? std::chrono::seconds(20) : Duration());
    for (auto first = std::ranges::find_if_not(trend->buckets, isThin); first != trend->buckets.end();) {
        first = std::find_if(first, trend->buckets.end(), isThin);
        const auto end = std::find_if_not(first, trend->buckets.end(), isThin);
        const Time from = std::max(m_series.times.from, trend->rangeOf(first - trend->buckets.begin()).from);
        if (const Time to = std::min(settled, trend->rangeOf(end - trend->buckets.begin()).from); from < to)
            paintHatch({QPointF(axes.x(from), area.top()), QPointF(axes.x(to), area.bottom())}, 0.5);
        first = end;
    }
    // The buffer is a moment behind, and the present value stands for that moment.
    Trend line = *trend;
    line.buckets.resize(std::size_t(std::max<std::int64_t>(0, (m_series.times.to - line.from) / line.width) + 1));
    for (std::size_t index = line.buckets.size();
         reading.isCurrent() && index > 0 && line.buckets[index - 1].isGap() && line.rangeOf(index - 1).to > settled;
         --index)
        line.buckets[index - 1] = {reading.value, reading.value, reading.value};
    values = {std::fmin(values->low, reading.value), std::fmax(values->high, reading.value)};
    paintTrend(m_painter, line, {area, m_series.times, *values}, 2.5);
    if (reading.isCurrent()) {
        const double level = ChartAxes{area, m_series.times, *values}.y(reading.value);
        paintPlate(m_painter, {area.right() - 4.5, level - 4.5, 9, 9}, ink::primary, Qt::NoPen, 4.5);
    }
}

void WallPainter::paintLegend(const QRectF& box)
{
    const Metric& metric = m_workspace.metrics()[m_workspace.overlay()];
    const render::Overlay overlay(*m_workspace.frame(), m_workspace.overlay());
    QRectF room = box.adjusted(4, 0, 0, 0);
    const auto word = [&](const QString& text, double gap) {
        room.setLeft(room.left() + paintText(m_painter, room, text, regularFont(18), ink::secondary) + gap);
    };
    const auto swatch = [&](double width) {
        const QRectF place(room.left(), room.center().y() - 7, width, 14);
        room.setLeft(place.right() + 9);
        return place;
    };
    word(toQString(metric.title), 16);
    for (std::size_t state = 0; state < metric.states.size(); ++state) {
        m_painter.fillRect(swatch(26), toQColor(overlay.colourOf(double(state))));
        word(toQString(metric.states[state]), 24);
    }
    if (metric.states.empty()) {
        const auto [low, high] = overlay.scale();
        word(quantityText(low, metric), 9);
        const QRectF ramp = swatch(180);
        QLinearGradient gradient(ramp.topLeft(), ramp.topRight());
        for (int stop = 0; stop <= 16; ++stop)
            gradient.setColorAt(stop / 16.0, toQColor(overlay.colourOf(std::lerp(low, high, stop / 16.0))));
        m_painter.fillRect(ramp, gradient);
        word(quantityText(high, metric), 24);
        m_painter.fillRect(swatch(26), toQColor(render::downColour));
        word(QObject::tr("Down"), 24);
    }
    paintHatch(swatch(26));
    word(QObject::tr("Stale"), 24);
    m_painter.fillRect(swatch(26), ink::missing);
    word(QObject::tr("No data"), 24);
}

void WallPainter::paintAlarms(const QRectF& box)
{
    constexpr double headHeight = 58;
    constexpr double footHeight = 44;
    paintCardGround(box);
    const QRectF head = lineIn(box, 0, headHeight);
    paintText(m_painter, head, QObject::tr("Alarms by cause"), boldFont(22), ink::primary);
    m_painter.fillRect(QRectF(box.left(), head.bottom(), box.width(), 1), ink::divider);
    const AlarmListPtr& list = m_workspace.alarms().list();
    if (!list)
        return;
    paintText(m_painter, head, (m_workspace.source().isRewound ? QObject::tr("Now: ") : "") + openAlarmsText(*list),
              regularFont(20), ink::secondary, Qt::AlignRight);

    // The first keeps its details, and the others give theirs up so that more of them fit.
    const auto open = list->open();
    const int details = open.size() <= 2 ? 5 : open.size() == 3 ? 2 : 1;
    double top = head.bottom() + 1;
    if (open.empty()) {
        paintCalm({box.left(), top, box.width(), 120});
        top += 120;
    }
    std::size_t shown = 0;
    for (const Alarm& alarm : list->alarms) {
        const bool isRecent = alarm.returned && list->time < *alarm.returned + std::chrono::hours(1);
        const AlarmCard card(alarm, list->time, box.width() - 2, shown == 0 ? std::max(details, 4) : details);
        if (!alarm.isOpen() && !isRecent)
            continue;
        if (top + card.height() > box.bottom() - footHeight)
            break;
        m_painter.save();
        m_painter.translate(box.left() + 1, top);
        card.paint(m_painter);
        m_painter.restore();
        top += card.height() + 1;
        m_painter.fillRect(QRectF(box.left(), top - 1, box.width(), 1), ink::divider);
        ++shown;
    }
    paintHottest({QPointF(box.left(), top), box.bottomRight() - QPointF(0, footHeight - 8)});
    QRectF foot = lineIn(box, box.height() - footHeight, footHeight);
    foot.setRight(foot.right() -
                  paintText(m_painter, foot, putAsideText(*list), regularFont(18), ink::secondary, Qt::AlignRight));
    for (const Priority priority : allPriorities) {
        const auto more = std::ranges::count(open.subspan(std::min(shown, open.size())), priority, &Alarm::priority);
        if (more == 0)
            continue;
        paintMark(m_painter, {foot.left(), foot.center().y() - 12, 24, 24}, priority);
        foot.setLeft(foot.left() + 29);
        foot.setLeft(foot.left() + paintText(m_painter, foot, QString("+%1").arg(more), boldFont(20), ink::primary) +
                     14);
    }
}

/// At the foot of whatever room the alarms leave.
void WallPainter::paintHottest(const QRectF& room)
{
    constexpr double lineHeight = 36;
    const int fitting = std::min(5, int(room.height() / lineHeight) - 2);
    if (fitting < 3)
        return;
    const MetricId metric = builtinMetric("gpu.temperature");
    const Frame& frame = *m_workspace.frame();
    const Ranking hottest = rank(frame, metric, rootObject, true, fitting);
    if (hottest.objects.empty())
        return;
    QRectF line = lineIn(room, room.height() - lineHeight * double(hottest.objects.size() + 1), lineHeight);
    paintText(m_painter, line, QObject::tr("Hottest GPUs"), boldFont(20), ink::secondary);
    for (const ObjectId gpu : hottest.objects) {
        line.translate(0, lineHeight);
        const double used =
            paintText(m_painter, line, quantityText(read(frame, metric, gpu).value, frame.metrics()[metric]),
                      regularFont(22), ink::primary, Qt::AlignRight);
        paintText(m_painter, line.adjusted(0, 0, -used - 12, 0), toQString(portableName(frame.site(), gpu)),
                  regularFont(22), ink::secondary, Qt::AlignLeft, Qt::ElideLeft);
    }
}

/// No alarm means nothing while there is no data.
void WallPainter::paintCalm(const QRectF& box)
{
    const LiveNews* news = m_workspace.liveNews();
    const bool isBlind = news && !news->dataAge();
    paintText(m_painter, box, isBlind ? QObject::tr("No data to judge by") : QObject::tr("No open alarms"),
              regularFont(28), isBlind ? ink::dataQuality : ink::muted, Qt::AlignHCenter);
}

void WallPainter::paintWaiting(const QRectF& box)
{
    QStringList lines;
    for (const FeedStatus& feed : m_workspace.liveNews() ? m_workspace.liveNews()->feeds : std::vector<FeedStatus>())
        lines << toQString(feed.name + "\n" + describe(feed));
    paintText(m_painter, lineIn(box, box.height() / 4, 50), QObject::tr("Waiting for the first hosts"), boldFont(40),
              ink::primary, Qt::AlignHCenter);
    m_painter.setFont(regularFont(22));
    m_painter.setPen(ink::secondary);
    m_painter.drawText(lineIn(box, box.height() / 4 + 70, box.height() * 0.75 - 70),
                       Qt::AlignHCenter | Qt::TextWordWrap, lines.join("\n\n"));
}

void WallPainter::paintCardGround(const QRectF& box)
{
    paintPlate(m_painter, box, ink::panel, QPen(ink::divider, 1), radius);
}

void WallPainter::paintHatch(const QRectF& box, double opacity)
{
    constexpr int pitch = 8;
    m_painter.save();
    m_painter.setClipRect(box, Qt::IntersectClip);
    m_painter.setOpacity(opacity);
    m_painter.fillRect(box, ink::stale);
    m_painter.setRenderHint(QPainter::Antialiasing);
    m_painter.setPen(QPen(ink::hatch, 2));
    for (int along = 0; along < box.width() + box.height(); along += pitch)
        m_painter.drawLine(QPointF(box.left() + along, box.top()),
                           QPointF(box.left() + along - box.height(), box.bottom()));
    m_painter.restore();
}

} // namespace rhodes
