#include "twin/site/network.h"

#include <algorithm>

namespace rhodes {

Network::Network(std::vector<Feed> feeds) : m_bySource(std::move(feeds))
{
    // Where two rules make the same connection, the normal one sorts first and is kept.
    std::ranges::sort(m_bySource);
    const auto repeats = std::ranges::unique(m_bySource, {}, [](Feed feed) { return std::pair(feed.from, feed.to); });
    m_bySource.erase(repeats.begin(), repeats.end());
    m_byLoad = m_bySource;
    std::ranges::stable_sort(m_byLoad, {}, &Feed::to);
}

std::span<const Feed> Network::into(ObjectId object) const
{
    return std::ranges::equal_range(m_byLoad, object, {}, &Feed::to);
}

std::span<const Feed> Network::outOf(ObjectId object) const
{
    return std::ranges::equal_range(m_bySource, object, {}, &Feed::from);
}

std::optional<ObjectId> Network::findCycle() const
{
    // Peel off feeds from the sources down. Counts are kept at each load's first feed.
    const auto firstInto = [&](ObjectId object) { return std::size_t(into(object).data() - m_byLoad.data()); };
    std::vector<std::uint32_t> peeled(m_byLoad.size());
    std::vector<Feed> ready;
    std::ranges::copy_if(m_bySource, std::back_inserter(ready), [&](Feed feed) { return into(feed.from).empty(); });
    const auto isPeeled = [&](ObjectId object) {
        const auto count = into(object).size();
        return count == 0 || peeled[firstInto(object)] == count;
    };
    while (!ready.empty()) {
        const ObjectId load = ready.back().to;
        ready.pop_back();
        ++peeled[firstInto(load)];
        if (isPeeled(load))
            std::ranges::copy(outOf(load), std::back_inserter(ready));
    }
    const auto left = std::ranges::find_if_not(m_bySource, isPeeled, &Feed::from);
    if (left == m_bySource.end())
        return std::nullopt;
    // What is left lies on a cycle or below one, so walking up must come round.
    ObjectId object = left->from;
    for (std::vector<bool> seen(m_byLoad.size()); !seen[firstInto(object)];) {
        seen[firstInto(object)] = true;
        object = std::ranges::find_if_not(into(object), isPeeled, &Feed::from)->from;
    }
    return object;
}

} // namespace rhodes
