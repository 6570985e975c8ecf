#include "twin/recording/reading/current_samples.h"

namespace rhodes::storage {

void CurrentSamples::assign(std::span<const Sample> samples)
{
    m_values.resize(samples.size());
    m_stamps.resize(samples.size());
    std::ranges::transform(samples, m_values.begin(), &Sample::value);
    std::ranges::transform(samples, m_stamps.begin(), &Sample::stamp);
    m_groups.assign((samples.size() + slotsInGroup - 1) / slotsInGroup, {});
}

bool CurrentSamples::isNews(const SweepRow& row, bool changesOnly) const
{
    for (std::size_t index = 0; index < row.members.size(); ++index) {
        const std::uint32_t slot = row.slots[row.members[index]];
        if (slot != Selection::noSlot && !(changesOnly && isSameValue(m_values[slot], row.values[index])))
            return true;
    }
    return false;
}

void CurrentSamples::take(const SweepRow& row, const Stamp& stamp)
{
    for (std::size_t index = 0; index < row.members.size();) {
        const std::uint32_t slot = row.slots[row.members[index]];
        const std::size_t last = index + slotsInGroup - 1;
        if (row.slotsRiseByOne && slot % slotsInGroup == 0 && last < row.members.size()) {
            std::ranges::copy(row.values.subspan(index, slotsInGroup), &m_values[slot]);
            m_groups[slot / slotsInGroup] = {.sharedStamp = stamp};
            index += slotsInGroup;
            continue;
        }
        if (slot != Selection::noSlot)
            takeOne(slot, {row.values[index], stamp});
        ++index;
    }
}

void CurrentSamples::takeOne(std::size_t slot, const Sample& sample)
{
    Group& group = m_groups[slot / slotsInGroup];
    if (group.sharedStamp)
        std::fill_n(&m_stamps[slot - slot % slotsInGroup], slotsInGroup, *std::exchange(group.sharedStamp, {}));
    group.holdsUntil = Time::min();
    m_values[slot] = sample.value;
    m_stamps[slot] = sample.stamp;
}

Sample CurrentSamples::at(std::size_t slot) const
{
    return {m_values[slot], m_groups[slot / slotsInGroup].sharedStamp.value_or(m_stamps[slot])};
}

void CurrentSamples::summariseGroup(std::size_t index, Time now)
{
    Group& group = m_groups[index];
    const std::size_t first = index * slotsInGroup;
    if (group.sharedStamp && now < group.sharedStamp->staleAt) {
        group.summary = Summary::of(std::span(m_values).subspan(first, slotsInGroup));
        group.summary.anySimulated = group.summary.fresh > 0 && group.sharedStamp->origin == Origin::Simulated;
        group.holdsUntil = group.sharedStamp->staleAt;
        return;
    }
    group.summary = {};
    group.holdsUntil = Time::max();
    for (std::size_t slot = first; slot < std::min(first + slotsInGroup, m_values.size()); ++slot) {
        const Sample sample = at(slot);
        group.summary.add(sample, now);
        if (sample.isFresh(now))
            group.holdsUntil = std::min(group.holdsUntil, sample.stamp.staleAt);
    }
}

Summary CurrentSamples::summarise(Time now)
{
    Summary whole;
    for (std::size_t group = 0; group < m_groups.size(); ++group) {
        if (now >= m_groups[group].holdsUntil)
            summariseGroup(group, now);
        whole.merge(m_groups[group].summary);
    }
    return whole;
}

} // namespace rhodes::storage
