#include "app/workspace/trends.h"

#include "app/workspace/workspace.h"

namespace rhodes {

Trends::Trends(Workspace& workspace) : m_workspace(workspace), m_inquiry(workspace.history())
{
    connect(&workspace, &Workspace::opened, this, [this] {
        m_wish = {};
        m_trends.clear();
    });
}

void Trends::want(std::vector<Series> series, TimeRange range, std::uint32_t bucketCount)
{
    Wish wish{std::move(series), range, bucketCount, std::min(range.to, m_workspace.clock().extent().last)};
    if (wish == m_wish)
        return;
    m_wish = wish;
    m_inquiry.ask([this, wish = std::move(wish)](const Recording& recording, const Progress& progress) {
        decltype(m_trends) trends;
        for (const Series& one : wish.series) {
            trends[one] = std::make_shared<const Trend>(
                recording.trend(one.metric, one.object, wish.range, wish.bucketCount, progress));
        }
        return [this, trends = std::move(trends)] {
            m_trends = trends;
            Q_EMIT changed();
        };
    });
}

TimeRange Trends::wantRecent(std::vector<Series> series)
{
    constexpr std::uint32_t bucketCount = 64;
    const Extent& extent = m_workspace.clock().extent();
    const Duration share = extent.grows ? Duration::zero() : (extent.last - extent.first) / 25;
    const Time now = m_workspace.frame()->time();
    const auto usual = std::max<Duration>({std::chrono::minutes(5), 48 * extent.step, share});
    // Near the beginning, what little there is fills the width.
    const Duration length = std::clamp(now - extent.first, extent.step, usual);
    want(std::move(series), {now - length, now + Duration(1)}, bucketCount);
    return {now - length, now};
}

std::shared_ptr<const Trend> Trends::find(const Series& series) const
{
    const auto found = m_trends.find(series);
    return found == m_trends.end() ? nullptr : found->second;
}

} // namespace rhodes
