#include "twin/recording/reading/held_values.h"

#include "twin/recording/reading/seek.h"
#include "twin/recording/reading/sweep.h"

namespace rhodes::storage {
namespace {

constexpr std::size_t largestExactSelection = 256;

class HeldValues {
public:
    HeldValues(std::span<const Sample> initial, Time from, Duration grain, const HeldValuesVisitor& visit)
        : m_visit(visit), m_grain(initial.size() <= largestExactSelection ? tick : grain), m_stretchOf(initial.size()),
          m_from(from), m_bucketEnd(from)
    {
        for (const Sample& sample : initial) {
            m_values.push_back(sample.value);
            m_staleAt.push_back(sample.stamp.staleAt);
        }
    }

    void take(const SweepRow& row, Time staleAt)
    {
        const bool mostChanged = m_changes * 2 >= m_values.size();
        if (row.time > m_lastChange && row.time > m_from && (mostChanged || row.time >= m_bucketEnd))
            endStretch(row.time);
        for (std::size_t index = 0; index < row.members.size(); ++index) {
            const std::uint32_t slot = row.slots[row.members[index]];
            if (slot == Selection::noSlot)
                continue;
            if (m_stretchOf[slot] == m_stretch)
                endStretch(row.time);
            m_values[slot] = row.values[index];
            m_staleAt[slot] = staleAt;
            m_stretchOf[slot] = m_stretch;
            m_firstStaleAt = std::min(m_firstStaleAt, staleAt);
            ++m_changes;
        }
        m_lastChange = row.time;
    }

    /// Gives the stretch that was being gathered, in parts where values go stale within it.
    void endStretch(Time until)
    {
        do {
            dropStale();
            Time end = until;
            if (m_firstStaleAt < until)
                end = std::min(until, std::max(m_firstStaleAt, nextLook()));
            m_visit({m_from, end}, m_values);
            m_from = end;
        } while (m_from < until);
        m_bucketEnd = m_grain == tick ? until + tick : bucketStart(until, m_grain) + m_grain;
        m_changes = 0;
        ++m_stretch;
    }

private:
    /// Thousands of hosts that fall silent one by one are worth a few looks in a bucket, not one each.
    Time nextLook() const { return std::min(m_from + m_grain / 8, bucketStart(m_from, m_grain) + m_grain); }

    void dropStale()
    {
        if (m_firstStaleAt > m_from)
            return;
        m_firstStaleAt = Time::max();
        for (std::size_t slot = 0; slot < m_values.size(); ++slot) {
            if (m_staleAt[slot] <= m_from)
                m_values[slot] = missingValue;
            else
                m_firstStaleAt = std::min(m_firstStaleAt, m_staleAt[slot]);
        }
    }

    const HeldValuesVisitor& m_visit;
    Duration m_grain;
    std::vector<double> m_values;
    std::vector<Time> m_staleAt;
    std::vector<std::uint64_t> m_stretchOf; ///< The stretch in which each slot last changed.
    std::uint64_t m_stretch = 1;
    std::size_t m_changes = 0;
    Time m_from;
    Time m_bucketEnd;
    Time m_lastChange = Time::min();
    Time m_firstStaleAt = Time::min(); ///< No value goes stale earlier.
};

} // namespace

void replayHeldValues(Store& store, const Contents& contents, MetricId metric, const Selection& selection,
                      TimeRange range, Duration grain, const HeldValuesVisitor& visit)
{
    HeldValues held(samplesAt(store, contents, metric, selection, range.from - tick), range.from, grain, visit);
    Sweep sweep(store, contents, store.tracks(metric), selection, range);
    while (const SweepRow* row = sweep.next())
        held.take(*row, contents.stampOf(row->track.source, metric, row->time).staleAt);
    held.endStretch(range.to);
}

} // namespace rhodes::storage
