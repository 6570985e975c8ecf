#include "app/window/timeline/job_lane.h"

#include "app/drawing/style.h"
#include "app/window/parts/widgets.h"
#include "app/window/parts/wording.h"

#include <QPainter>

namespace rhodes {

int JobLane::leastHeight() const
{
    return std::min(m_rowCount, 2) * 16 + (m_rowCount > 0 ? 4 : 0);
}

std::vector<JobLane::Bar> JobLane::barsOf(std::vector<Job> jobs, const Site& site, ObjectId scope)
{
    // A GPU or a link works for its server's job, and plant for any job.
    scope = site.enclosing(scope, Kind::Server).value_or(scope);
    const auto isInScope = [&](ObjectKey server) {
        const auto object = site.find(server);
        return object && site.contains(scope, *object);
    };
    if (scope != rootObject && !site.under(scope, Kind::Server).empty())
        std::erase_if(jobs, [&](const Job& job) { return std::ranges::none_of(job.servers, isInScope); });
    std::ranges::stable_sort(jobs, {}, [](const Job& job) { return job.during.from; });

    std::vector<Bar> bars;
    std::vector<Time> busyUntil;
    for (const Job& job : jobs) {
        auto row = std::ranges::find_if(busyUntil, [&](Time end) { return end <= job.during.from; });
        if (row == busyUntil.end())
            row = busyUntil.emplace(row);
        *row = job.during.to;
        QStringList parts{toQString(job.name), toQString(job.tenant), countOf(std::ssize(job.servers), Kind::Server)};
        parts.removeAll(QString());
        bars.push_back({parts.join(" · "), job.during, int(row - busyUntil.begin())});
    }
    return bars;
}

void JobLane::want(TimeRange times, int /*pixels*/)
{
    const ObjectId scope = workspace().selection().value_or(rootObject);
    if (std::exchange(m_asked, {times, std::min(times.to, workspace().clock().extent().last), scope}) == m_asked)
        return;
    m_inquiry.ask(
        [=, this, site = workspace().frame()->sitePtr()](const Recording& recording, const Progress& /*progress*/) {
            return [this, bars = barsOf(recording.jobs(times), *site, scope)] {
                m_bars = bars;
                m_rowCount = bars.empty() ? std::min(m_rowCount, 1) : std::ranges::max(bars, {}, &Bar::row).row + 1;
                Q_EMIT changed();
            };
        });
}

QRectF JobLane::boxOf(const Bar& bar, const ChartAxes& axes) const
{
    const double pitch = (axes.area.height() - 4) / m_rowCount;
    const Time end = std::min({bar.during.to, axes.times.to, workspace().clock().extent().last});
    const double left = axes.x(std::max(bar.during.from, axes.times.from));
    return {left, axes.area.top() + 3 + pitch * bar.row, std::max(1.0, axes.x(end) - left - 1),
            pitch > 2 ? pitch - 1 : pitch};
}

void JobLane::paint(QPainter& painter, const ChartAxes& axes) const
{
    for (const Bar& bar : m_bars) {
        const QRectF box = boxOf(bar, axes);
        painter.fillRect(box, ink::border);
        if (box.height() >= 14 && box.width() > 40)
            paintText(painter, box.adjusted(6, 0, -4, 0), bar.text, regularFont(10), ink::secondary);
    }
}

void JobLane::paintLabel(QPainter& painter, const QRectF& box) const
{
    const Time now = workspace().frame()->time();
    const auto running = std::ranges::count_if(m_bars, [&](const Bar& bar) { return bar.during.contains(now); });
    paintText(painter, box, tr("Jobs"), regularFont(11), ink::secondary);
    paintText(painter, box, tr("%1 running").arg(running), regularFont(11), ink::muted, Qt::AlignRight);
}

QString JobLane::tipAt(QPointF position, const ChartAxes& axes) const
{
    const auto bar = std::ranges::find_if(m_bars, [&](const Bar& one) { return boxOf(one, axes).contains(position); });
    return bar == m_bars.end() ? QString() : bar->text;
}

} // namespace rhodes
