#include "app/workspace/clock.h"

#include <algorithm>

namespace rhodes {

namespace {

constexpr Duration shortestTick{33};
constexpr Duration longestTick{1000};

/// The slowest preset that plays the whole story within ten minutes, and a simulation's step within a second.
double suitableSpeed(const Extent& extent)
{
    const double needed =
        std::max({1.0, toSeconds(extent.planned - extent.opening()) / 600, extent.grows ? toSeconds(extent.step) : 0});
    const auto* const preset = std::ranges::lower_bound(speedPresets, needed);
    return preset == speedPresets.end() ? speedPresets.back() : *preset;
}

} // namespace

void Clock::reset(const Extent& extent)
{
    m_timer.stop();
    m_extent = extent;
    m_speed = extent.isLive ? 1 : suitableSpeed(extent);
    m_time = extent.opening();
    m_mark.reset();
    m_loop.reset();
    Q_EMIT stateChanged();
    Q_EMIT timeChanged();
}

void Clock::setExtent(const Extent& extent)
{
    if (extent == m_extent)
        return;
    const bool staysLive = extent.isLive && isFollowing();
    m_extent = extent;
    // A rolling buffer lets go of its oldest time.
    if (m_mark && *m_mark < extent.first)
        setMark({});
    if (m_loop && m_loop->from < extent.first)
        m_loop.reset();
    moveTo(staysLive ? extent.last : std::clamp(m_time, extent.first, latestTime()));
    Q_EMIT stateChanged();
}

void Clock::start(bool backward)
{
    m_isBackward = backward;
    if (backward)
        moveTo(m_time <= m_extent.first ? m_extent.last : std::min(m_time, m_extent.last));
    else if (!m_extent.grows && m_time >= m_extent.last)
        moveTo(m_extent.first);
    m_owedSeconds = 0;
    m_sinceTick.start();
    // Ticking faster than the data changes would only redraw the same picture.
    const Duration tick = std::clamp(fromSeconds(toSeconds(quantum()) / m_speed), shortestTick, longestTick);
    m_timer.start(int(tick.count()), Qt::PreciseTimer, this);
    Q_EMIT stateChanged();
}

void Clock::pause()
{
    m_timer.stop();
    // A source that cannot keep up must not go on working off what it owes.
    moveTo(std::min(m_time, m_extent.last));
    Q_EMIT stateChanged();
}

void Clock::setSpeed(double speed)
{
    m_speed = speed;
    if (isPlaying())
        resume();
    else
        Q_EMIT stateChanged();
}

void Clock::seek(Time time)
{
    moveTo(showable(time));
    if (time <= m_extent.first)
        Q_EMIT reachedFirst();
}

void Clock::follow()
{
    m_loop.reset();
    seek(m_extent.last);
    if (m_extent.grows)
        play();
    else
        pause();
}

void Clock::setMark(std::optional<Time> time)
{
    if (std::exchange(m_mark, time ? std::optional(showable(*time)) : std::nullopt) != m_mark)
        Q_EMIT markChanged();
}

void Clock::setLoop(std::optional<TimeRange> range)
{
    m_loop.reset();
    if (range && showable(range->from) < showable(range->to))
        m_loop = {showable(range->from), showable(range->to)};
    Q_EMIT stateChanged();
}

void Clock::setStyle(const TimeStyle& style)
{
    m_style = style;
    Q_EMIT styleChanged();
}

Time Clock::showable(Time time) const
{
    return std::clamp(m_extent.grows ? m_extent.onStep(time) : time, m_extent.first, m_extent.last);
}

void Clock::timerEvent(QTimerEvent* /*event*/)
{
    m_owedSeconds += toSeconds(Duration(m_sinceTick.restart())) * m_speed;
    const Duration advance = std::llround(m_owedSeconds / toSeconds(quantum())) * quantum();
    m_owedSeconds -= toSeconds(advance);
    const Time next = m_isBackward ? m_time - advance : m_time + advance;
    if (m_loop) {
        const bool isWithin = next >= m_loop->from && next <= m_loop->to;
        moveTo(isWithin ? next : m_isBackward ? m_loop->to : m_loop->from);
        return;
    }
    moveTo(std::clamp(next, m_extent.first, latestTime()));
    if (m_isBackward ? m_time <= m_extent.first : !m_extent.grows && m_time >= m_extent.last)
        pause();
}

Duration Clock::quantum() const
{
    return m_extent.grows ? m_extent.step : std::min(m_extent.step, longestTick);
}

Time Clock::latestTime() const
{
    if (!m_extent.isElapsed())
        return m_extent.last;
    // The clock leads a growing source by half a second's worth at most, so it slows to the source's pace.
    return std::max(m_time, m_extent.last + (1 + fromSeconds(m_speed / 2) / m_extent.step) * m_extent.step);
}

void Clock::moveTo(Time time)
{
    if (std::exchange(m_time, time) != time)
        Q_EMIT timeChanged();
}

} // namespace rhodes
