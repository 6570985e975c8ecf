#include "app/workspace/ranking.h"

#include <algorithm>

namespace rhodes {

namespace {

/// Keeps the entries with the least keys, as a heap whose front is the first to give way.
class Leaders {
public:
    explicit Leaders(std::size_t limit) : m_limit(limit) {}

    bool admits(double key) const { return m_entries.size() < m_limit || key < m_entries.front().first; }

    void add(double key, std::uint32_t index)
    {
        if (m_entries.size() == m_limit) {
            std::ranges::pop_heap(m_entries);
            m_entries.pop_back();
        }
        m_entries.emplace_back(key, index);
        std::ranges::push_heap(m_entries);
    }

    std::vector<ObjectId> sorted(std::span<const ObjectId> objectsOfKind)
    {
        std::ranges::sort_heap(m_entries);
        std::vector<ObjectId> objects;
        objects.reserve(m_entries.size());
        for (const auto& entry : m_entries)
            objects.push_back(objectsOfKind[entry.second]);
        return objects;
    }

private:
    std::size_t m_limit;
    std::vector<std::pair<double, std::uint32_t>> m_entries;
};

} // namespace

Ranking rank(const Frame& frame, MetricId metric, ObjectId scope, bool highest, std::size_t limit)
{
    const Kind kind = frame.metrics()[metric].kind;
    const Range range = frame.site().under(scope, kind);
    const Column& column = frame.column(metric);
    const double sign = highest ? -1 : 1;
    Leaders leaders(limit);
    Ranking ranking;
    for (std::uint32_t first = range.first, end = 0; first < range.end(); first = end) {
        end = std::min((first / chunkSize + 1) * chunkSize, range.end());
        const Summary summary = column.summarise({first, end - first}, frame.time());
        ranking.ranked += summary.fresh;
        if (summary.fresh == 0 || !leaders.admits(sign * (highest ? summary.max : summary.min)))
            continue;
        const Chunk& chunk = *column.chunks()[first / chunkSize];
        const auto held = std::uint32_t(first / chunkSize * chunkSize + chunk.values().size());
        for (std::uint32_t index = first; index < std::min(end, held); ++index) {
            const Sample sample = chunk.at(index % chunkSize);
            if (leaders.admits(sign * sample.value) && sample.isFresh(frame.time()))
                leaders.add(sign * sample.value, index);
        }
    }
    ranking.objects = leaders.sorted(frame.site().objects(kind));
    return ranking;
}

} // namespace rhodes
