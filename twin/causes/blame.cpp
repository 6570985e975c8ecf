#include "twin/causes/blame.h"

#include "twin/site/route.h"

#include <algorithm>

namespace rhodes {

bool Fault::couldCause(Time symptom, bool byStrain) const
{
    // A slow feed can report a cause after its effect. A strain that has been borne for long explains nothing new.
    constexpr Duration latestReport = std::chrono::minutes(2);
    constexpr Duration longestStrain = std::chrono::minutes(30);
    return symptom >= ailingSince - latestReport && symptom <= until && (!byStrain || symptom <= since + longestStrain);
}

Blame::Blame(const Site& site, std::span<const Fault> faults, std::function<bool(ObjectId)> isSupplying,
             CableRouter* router)
    : m_site(site), m_faults(faults), m_isSupplying(std::move(isSupplying)), m_router(router)
{
    for (std::uint32_t index = 0; index < faults.size(); ++index)
        m_faultOn[faults[index].object.index] = index;
}

Blame::FaultIndex Blame::cutOffBy(ObjectId object)
{
    if (m_faults.empty())
        return {};
    // Nearly all questions are about these two kinds, so they are spared the general search.
    if (const Kind kind = m_site.kind(object); kind == Kind::Gpu || kind == Kind::Link) {
        const FaultIndex host = stoppedBy(m_site.parent(object));
        const auto farEnd = host ? std::nullopt : m_site.farEnd(object);
        if (!farEnd)
            return host;
        const FaultIndex far = stoppedBy(*farEnd);
        return far ? far : cutTrayOf(object);
    }
    for (const Reliance way : {Reliance::Power, Reliance::Pumps, Reliance::Coolant}) {
        if (way == Reliance::Pumps && strikesAllPumps(object))
            continue;
        if (const FaultIndex fault = lossOf(dependenciesOf(m_site, object, way)))
            return fault;
    }
    const FaultIndex around = faultAround(object);
    return around || m_site.kind(object) != Kind::Server ? around : isolationOf(object);
}

Blame::FaultIndex Blame::stoppedBy(ObjectId object)
{
    return remembered(m_stopped, object, [this, object] {
        const FaultIndex own = faultOn(object);
        return own && m_faults[*own].stops ? own : cutOffBy(object);
    });
}

Blame::FaultIndex Blame::strainedBy(ObjectId object, Reliance way)
{
    if (m_faults.empty())
        return {};
    if (way == Reliance::Host) {
        const ObjectId host = m_site.parent(object);
        return m_site.kind(object) != Kind::Pump || strikesAllPumps(host) ? faultOn(host) : std::nullopt;
    }
    if (way == Reliance::Pumps && strikesAllPumps(object))
        return {};
    if (const Kind kind = m_site.kind(object); (kind == Kind::Gpu || kind == Kind::Link) && way != Reliance::Fabric)
        object = m_site.parent(object);
    std::vector<ObjectId> upstream = dependenciesOf(m_site, object, way);
    // A source works harder when one beside it fails.
    if (way == Reliance::Power || way == Reliance::Coolant) {
        const Network& network = way == Reliance::Power ? m_site.power() : m_site.coolant();
        const auto loads = network.outOf(object);
        for (const Feed& beside : loads.empty() ? loads : network.into(loads.front().to)) {
            if (beside.from != object && !isReserve(m_site.kind(beside.from)) && stoppedBy(beside.from))
                upstream.push_back(beside.from);
        }
    }
    FaultIndex latest;
    for (const ObjectId next : upstream) {
        const bool isLink = m_site.kind(next) == Kind::Link;
        latest = later(latest, isLink ? faultOn(next) : strainThrough(next));
    }
    return latest;
}

Blame::FaultIndex Blame::remembered(Memo& memo, ObjectId object, const std::function<FaultIndex()>& find)
{
    // The networks can form a ring between them, as when a chiller cools its own switchboard. An
    // object that is being asked about therefore answers "none" meanwhile.
    constexpr int longestChain = 200;
    const auto [entry, isNew] = memo.try_emplace(object.index);
    FaultIndex& answer = entry->second;
    if (isNew && m_depth < longestChain) {
        ++m_depth;
        answer = find();
        --m_depth;
    }
    return answer;
}

Blame::FaultIndex Blame::faultOn(ObjectId object) const
{
    const auto found = m_faultOn.find(object.index);
    return found == m_faultOn.end() ? std::nullopt : found->second;
}

/// A fault of the whole unit, and not of its pumps, where none of them had failed before it.
bool Blame::strikesAllPumps(ObjectId object) const
{
    const FaultIndex own = faultOn(object);
    return own && std::ranges::all_of(dependenciesOf(m_site, object, Reliance::Pumps), [&](ObjectId pump) {
               const FaultIndex fault = faultOn(pump);
               return fault && m_faults[*fault].since >= m_faults[*own].ailingSince;
           });
}

Blame::FaultIndex Blame::cutTrayOf(ObjectId link)
{
    FaultIndex latest;
    for (const ObjectId tray : m_router ? m_router->trays(link) : std::span<const ObjectId>())
        latest = later(latest, faultOn(tray));
    return latest;
}

/// The last of the faults beyond the server that have taken all its links.
Blame::FaultIndex Blame::isolationOf(ObjectId server)
{
    FaultIndex last;
    for (const ObjectId link : dependenciesOf(m_site, server, Reliance::Fabric)) {
        const auto farEnd = m_site.farEnd(link);
        if (!farEnd)
            continue;
        const FaultIndex far = stoppedBy(*farEnd);
        const FaultIndex fault = far ? far : cutTrayOf(link);
        if (!fault)
            return {};
        last = later(last, fault);
    }
    return last;
}

/// A stopped rack or hall stops all that is in it. A pump, though, is what its CDU stops for want of.
Blame::FaultIndex Blame::faultAround(ObjectId object) const
{
    if (m_site.kind(object) == Kind::Pump && !strikesAllPumps(m_site.parent(object)))
        object = m_site.parent(object);
    while (object != rootObject) {
        object = m_site.parent(object);
        if (const FaultIndex fault = faultOn(object); fault && m_faults[*fault].stops)
            return fault;
    }
    return {};
}

Blame::FaultIndex Blame::lossOf(std::vector<ObjectId> supplies)
{
    const auto isKeptInReserve = [this](ObjectId supply) { return isReserve(m_site.kind(supply)); };
    if (!std::ranges::all_of(supplies, isKeptInReserve))
        std::erase_if(supplies, [&](ObjectId supply) { return isKeptInReserve(supply) && !m_isSupplying(supply); });
    FaultIndex last;
    for (const ObjectId supply : supplies) {
        const FaultIndex fault = stoppedBy(supply);
        if (!fault)
            return {};
        last = later(last, fault);
    }
    return last;
}

Blame::FaultIndex Blame::strainThrough(ObjectId object)
{
    return remembered(m_strained, object, [this, object] {
        FaultIndex latest = faultOn(object);
        if (latest)
            return latest;
        for (const Reliance way : {Reliance::Power, Reliance::Coolant, Reliance::Pumps}) {
            for (const ObjectId next : dependenciesOf(m_site, object, way))
                latest = later(latest, strainThrough(next));
        }
        return latest;
    });
}

Blame::FaultIndex Blame::later(FaultIndex one, FaultIndex other) const
{
    return !one || (other && m_faults[*other].since > m_faults[*one].since) ? other : one;
}

} // namespace rhodes
