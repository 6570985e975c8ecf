#include "twin/causes/suspects.h"

#include "twin/causes/dependencies.h"

#include <algorithm>
#include <utility>
#include <set>

namespace rhodes {
namespace {

using namespace std::chrono_literals;

/// By how much two sources' clocks, or their sampling, may put a cause after its effect.
constexpr auto clockSlack = 10s;
/// A trouble of its own weighs as much as a direct cause that came about five hours before.
constexpr double ownWeight = 5e-5;
constexpr double strengthPerHop = 0.7;
constexpr std::size_t mostSuspects = 12;

bool endsTrouble(const Event& event)
{
    return !isTrouble(event) && std::ranges::any_of(std::array{"restored", "recovered", "resumed", "returned", "_end",
                                                               "cleared", "cooled_down", "health"},
                                                    [&](const char* ending) { return event.type.ends_with(ending); });
}

} // namespace

Suspects::Suspects(const Happenings& happenings)
    : m_happenings(happenings), m_site(*happenings.site), m_ends(happenings.events.size(), Time::max())
{
    std::map<ObjectKey, std::vector<std::size_t>> open;
    for (std::size_t place = 0; place < happenings.events.size(); ++place) {
        const Event& event = happenings.events[place];
        m_places.emplace(event.id, place);
        if (isTrouble(event)) {
            m_troubles[event.object].push_back(place);
            open[event.object].push_back(place);
        } else if (endsTrouble(event)) {
            for (const std::size_t ended : std::exchange(open[event.object], {}))
                m_ends[ended] = event.time;
        }
    }
}

std::vector<Suspect> Suspects::of(std::size_t event)
{
    const Event& effect = m_happenings.events[event];
    std::vector<Suspect> suspects;
    if (m_happenings.causesAreKnown) {
        suspects.push_back({event, std::numeric_limits<float>::min()});
        if (const auto cause = effect.cause ? m_places.find(*effect.cause) : m_places.end(); cause != m_places.end())
            suspects.push_back({cause->second, 1});
        return suspects;
    }
    for (const Tie& tie : tiesOf(effect.object)) {
        const auto& troubles = m_troubles.at(tie.object);
        const auto timeOf = [&](std::size_t place) { return m_happenings.events[place].time; };
        // The latest few stand for the rest, which are their own suspects.
        auto last = tie.isUpstream ? std::ranges::upper_bound(troubles, effect.time + clockSlack, {}, timeOf)
                                   : std::ranges::lower_bound(troubles, event);
        for (int taken = 0; taken < 3 && last != troubles.begin(); ++taken)
            if (const std::size_t cause = *--last; effect.time - timeOf(cause) <= longestDelay)
                suspects.push_back({cause, weigh(cause, event, tie)});
    }
    std::ranges::stable_sort(suspects, std::greater(), &Suspect::weight);
    suspects.resize(std::min(suspects.size(), mostSuspects));
    suspects.push_back({event, ownWeight});
    return suspects;
}

double Suspects::weigh(std::size_t cause, std::size_t effect, const Tie& tie) const
{
    const Event& before = m_happenings.events[cause];
    const Time time = m_happenings.events[effect].time;
    // Delays run from a breaker's milliseconds to a battery's hours, and no scale is favoured.
    const double timeliness = 1 / toSeconds(abs(time - before.time) + clockSlack);
    const bool hadEnded = m_ends[cause] < time - 1min;
    return tie.strength * timeliness * (before.severity == Severity::Critical ? 1 : 0.5) * (hadEnded ? 0.02 : 1);
}

const std::vector<Suspects::Tie>& Suspects::tiesOf(ObjectKey object)
{
    const auto [entry, isNew] = m_ties.try_emplace(object);
    if (isNew) {
        const auto id = m_site.find(object);
        entry->second = id ? equipmentTies(*id) : jobTies(object);
        entry->second.push_back({object, 1});
        std::erase_if(entry->second, [&](const Tie& tie) { return !m_troubles.contains(tie.object); });
    }
    return entry->second;
}

std::vector<Suspects::Tie> Suspects::equipmentTies(ObjectId object) const
{
    std::vector<Tie> ties;
    std::set<ObjectId> seen{object};
    std::vector<std::pair<ObjectId, double>> queue{{object, 1 / strengthPerHop}};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const auto [from, strength] = queue[next];
        const auto reach = [&, further = strength * strengthPerHop](ObjectId upstream) {
            if (seen.insert(upstream).second) {
                queue.emplace_back(upstream, further);
                ties.push_back({m_site.key(upstream), further, true});
            }
        };
        for (const Reliance reliance : allReliances)
            std::ranges::for_each(dependenciesOf(m_site, from, reliance), reach);
        // What is done to a rack or a hall is done to all in it. A pump's troubles are its unit's, not the reverse.
        if (const ObjectId holder = m_site.parent(from); holder != rootObject && m_site.kind(from) != Kind::Pump)
            reach(holder);
    }
    // A feed that is lost hands its load to the others, which can then trip.
    constexpr double sidewaysStrength = 0.3;
    std::vector<ObjectId> loads{object};
    constexpr std::size_t mostLoads = 64;
    for (std::size_t next = 0; next < loads.size(); ++next) {
        for (const Feed& feed : m_site.power().outOf(loads[next]))
            if (loads.size() < mostLoads)
                loads.push_back(feed.to);
    }
    for (const ObjectId load : std::span(loads).subspan(1))
        for (const Feed& feed : m_site.power().into(load))
            if (std::ranges::count(loads, feed.from) == 0 && seen.insert(feed.from).second)
                ties.push_back({m_site.key(feed.from), sidewaysStrength});
    return ties;
}

std::vector<Suspects::Tie> Suspects::jobTies(ObjectKey job) const
{
    std::set<ObjectKey> servers;
    if (const auto found = std::ranges::find(m_happenings.jobs, job, &Job::key); found != m_happenings.jobs.end())
        servers.insert(found->servers.begin(), found->servers.end());
    std::vector<Tie> ties;
    for (const auto& [key, troubles] : m_troubles) {
        const auto object = m_site.find(key);
        if (!object)
            continue;
        const auto server = m_site.enclosing(*object, Kind::Server);
        const bool isStorage = server && m_site.under(*server, Kind::Gpu).empty();
        const bool isFabric = key.kind == Kind::Switch || key.kind == Kind::Link || key.kind == Kind::Tray;
        // The plant reaches a job through its servers, so it counts only where their events are missing.
        const double strength = server && !isStorage    ? (servers.contains(m_site.key(*server)) ? 1 : 0.1)
                                : isFabric || isStorage ? 0.5
                                                        : 0.05;
        ties.push_back({key, strength, true});
    }
    return ties;
}

} // namespace rhodes
