#include "twin/alarms/attribution.h"

#include <algorithm>

namespace rhodes {

Attribution::Attribution(const Frame& frame, std::span<const Watch> watches, std::span<const ObjectId> maintained,
                         CableRouter* router)
    : m_site(frame.site()), m_watches(watches), m_maintained(maintained), m_faults(gatherFaults()),
      m_blame(
          m_site, m_faults, [&frame](ObjectId reserve) { return isSupplying(frame, reserve); }, router),
      m_rootOf(m_faults.size())
{
}

Symptom Attribution::memberOf(std::uint32_t watch, const Condition& condition) const
{
    return {watch, m_site.objects(m_watches[watch].rule().kind)[condition.index], &condition};
}

void Attribution::forEachRaised(const std::function<void(const Symptom&)>& visit) const
{
    for (std::uint32_t watch = 0; watch < m_watches.size(); ++watch) {
        for (const Condition& condition : m_watches[watch].conditions()) {
            if (condition.isRaised)
                visit(memberOf(watch, condition));
        }
    }
}

std::vector<Fault> Attribution::gatherFaults()
{
    forEachRaised([&](const Symptom& member) {
        if (ruleOf(member).effect != Effect::None)
            m_members.push_back(member);
    });
    for (std::uint32_t watch = 0; watch < m_watches.size(); ++watch) {
        for (const Condition& ended : m_watches[watch].ended())
            m_members.push_back(memberOf(watch, ended));
    }
    std::ranges::sort(m_members, {}, [&](const Symptom& member) {
        return std::tuple(member.object, Time::max() - member.condition->until, -int(ruleOf(member).effect),
                          member.watch);
    });
    std::vector<Fault> faults;
    for (const Symptom& member : m_members) {
        if (faults.empty() || faults.back().object != member.object)
            faults.push_back(
                {member.object, ruleOf(member).effect == Effect::Stops, member.since(), member.condition->until});
        else if (member.condition->until >= faults.back().since)
            faults.back().ailingSince = std::min(faults.back().ailingSince, member.since());
    }
    m_members.erase(std::ranges::unique(m_members, {}, &Symptom::object).begin(), m_members.end());
    return faults;
}

Blame::FaultIndex Attribution::faultOn(ObjectId object) const
{
    const auto found = std::ranges::lower_bound(m_members, object, {}, &Symptom::object);
    if (found == m_members.end() || found->object != object)
        return {};
    return std::uint32_t(found - m_members.begin());
}

bool Attribution::isMaintained(ObjectId object) const
{
    return std::ranges::any_of(m_maintained, [&](ObjectId place) { return m_site.contains(place, object); });
}

Blame::FaultIndex Attribution::causeOf(const Symptom& member)
{
    const Rule& rule = ruleOf(member);
    // Work on a feed is expected to cost redundancy and links, but not the racks behind it.
    const bool mustShow =
        rule.priority <= Priority::High && rule.test != Rule::Test::Redundancy && !isMaintained(member.object);
    const auto fits = [&](Blame::FaultIndex fault, bool byStrain) {
        return fault && m_members[*fault].condition != member.condition &&
               m_faults[*fault].couldCause(member.since(), byStrain) &&
               !(mustShow && isMaintained(m_members[rootOf(*fault)].object));
    };
    if (const auto fault = m_blame.cutOffBy(member.object); fits(fault, false))
        return fault;
    // An object has one alarm, for the worst that is wrong with it.
    if (const auto own = faultOn(member.object);
        own && m_members[*own].condition != member.condition && member.since() <= m_faults[*own].until)
        return own;
    // What strains a whole hall would not pick on one GPU.
    constexpr std::size_t fewestFromAfar = 4;
    const bool isLone = rule.kind == Kind::Gpu && m_watches[member.watch].conditions().size() < fewestFromAfar;
    const ObjectId reach = isLone ? m_site.enclosing(member.object, Kind::Rack).value_or(rootObject) : rootObject;
    for (const Reliance way : rule.follows) {
        const auto fault = m_blame.strainedBy(member.object, way);
        if (fits(fault, true) && m_site.contains(reach, m_faults[*fault].object))
            return fault;
    }
    return {};
}

std::uint32_t Attribution::rootOf(std::uint32_t fault)
{
    if (!m_rootOf[fault]) {
        m_rootOf[fault] = fault; // Which ends a ring of causes.
        if (const auto cause = causeOf(m_members[fault]))
            m_rootOf[fault] = rootOf(*cause);
    }
    return *m_rootOf[fault];
}

Blame::FaultIndex Attribution::rootOf(const Symptom& member)
{
    const auto own = faultOn(member.object);
    const auto cause = own && m_members[*own].condition == member.condition ? own : causeOf(member);
    return cause ? std::optional(rootOf(*cause)) : std::nullopt;
}

bool isTrayAtFault(std::span<const Watch> watches)
{
    return std::ranges::any_of(watches, [](const Watch& watch) {
        return watch.rule().kind == Kind::Tray && (!watch.conditions().empty() || !watch.ended().empty());
    });
}

} // namespace rhodes
