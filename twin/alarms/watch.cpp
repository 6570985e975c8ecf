#include "twin/alarms/watch.h"

#include <algorithm>
#include <utility>

namespace rhodes {

Watch::Watch(const Rule& rule, const Site& site) : m_rule(&rule), m_detector(makeDetector(rule, site))
{
}

bool Watch::update(const Frame& frame)
{
    constexpr Duration longestRecovery = std::chrono::minutes(15);
    bool changed = std::erase_if(m_ended, [&](const Condition& ended) {
                       return frame.time() > ended.until + longestRecovery;
                   }) > 0;
    if (const auto hits = m_detector->detect(frame)) {
        for (Expectation& expected : m_expected) {
            const auto place = frame.site().find(expected.place);
            expected.range = place ? frame.site().under(*place, m_rule->kind) : Range();
        }
        changed |= merge(frame, *hits);
        // Hosts are heard from one by one, so a place is settled once most of it has been.
        changed |= std::erase_if(m_expected, [&](const Expectation& expected) {
                       const Summary heard = frame.column(m_rule->metric).summarise(expected.range, frame.time());
                       return m_rule->test == Rule::Test::Redundancy || 2 * heard.fresh > expected.range.count;
                   }) > 0;
    }
    m_lastTime = frame.time();
    return raiseDue(frame) || changed;
}

void Watch::moveTo(const Site& from, const Site& to)
{
    for (std::vector<Condition>* conditions : {&m_conditions, &m_ended}) {
        std::vector<Condition> moved;
        for (Condition condition : *conditions) {
            if (const auto object = to.find(from.key(from.objects(m_rule->kind)[condition.index]))) {
                condition.index = to.indexInKind(*object);
                moved.push_back(condition);
            }
        }
        std::ranges::sort(moved, {}, &Condition::index);
        *conditions = std::move(moved);
    }
    m_detector = makeDetector(*m_rule, to);
}

bool Watch::awaits(ObjectKey place) const
{
    return std::ranges::count(m_expected, place, &Expectation::place) > 0;
}

bool Watch::merge(const Frame& frame, std::span<const Hit> hits)
{
    std::vector<Condition> next;
    next.reserve(hits.size());
    bool changed = false;
    auto old = m_conditions.begin();
    const auto passOldBefore = [&](std::uint32_t index) {
        for (; old != m_conditions.end() && old->index < index; ++old) {
            if (!old->isRaised)
                continue;
            if (isUnknown(frame, old->index)) {
                next.push_back(*old);
                continue;
            }
            changed = true;
            if (m_rule->effect != Effect::None)
                m_ended.emplace_back(*old).until = frame.time();
        }
    };
    for (const Hit& hit : hits) {
        passOldBefore(hit.index);
        if (old != m_conditions.end() && old->index == hit.index) {
            old->value = hit.value;
            if (old->isRaised || hit.isBeyond)
                next.push_back(*old);
            ++old;
        } else if (const auto condition = begin(hit, frame)) {
            next.push_back(*condition);
            changed |= condition->isRaised;
            m_anyWaiting = true;
        }
    }
    passOldBefore(std::numeric_limits<std::uint32_t>::max());
    m_conditions = std::move(next);
    return changed;
}

std::optional<Condition> Watch::begin(const Hit& hit, const Frame& frame) const
{
    for (const Expectation& expected : m_expected) {
        if (expected.range.contains(hit.index) && (hit.isBeyond || expected.range.count == 1))
            return Condition{.index = hit.index, .value = hit.value, .since = expected.since, .isRaised = true};
    }
    if (!hit.isBeyond)
        return {};
    // A recording keeps a state only when it changes, so its sample tells when that was.
    const Time sampled = frame.column(m_rule->metric).at(hit.index).stamp.sampled;
    const bool isDated = m_rule->test == Rule::Test::Is && sampled > m_lastTime && sampled < frame.time();
    return Condition{hit.index, hit.value, isDated ? sampled : frame.time()};
}

/// Silence is no recovery. A reading that an object of known health no longer gives is over, though.
bool Watch::isUnknown(const Frame& frame, std::uint32_t index) const
{
    if (m_rule->test == Rule::Test::Redundancy)
        return false;
    const Sample sample = frame.column(m_rule->metric).at(index);
    if (sample.isMissing())
        return !frame.column(healthOf(m_rule->kind)).at(index).isFresh(frame.time());
    return !sample.isFresh(frame.time());
}

bool Watch::raiseDue(const Frame& frame)
{
    if (!std::exchange(m_anyWaiting, false))
        return false;
    bool raised = false;
    for (Condition& condition : m_conditions) {
        if (condition.isRaised)
            continue;
        condition.isRaised = frame.time() - condition.since >= m_rule->delay;
        (condition.isRaised ? raised : m_anyWaiting) = true;
    }
    return raised;
}

} // namespace rhodes
