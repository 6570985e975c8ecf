#include "twin/causes/suspects.h"

#include "twin/causes/dependencies.h"

#include <algorithm>
#include <set>
#include <utility>

namespace rhodes {
namespace {

using namespace std::chrono_literals;

/// By how much two sources' clocks, or their sampling, may put a cause after its effect.
constexpr auto clockSlack = 10s;
/// A trouble of its own weighs as much as a direct cause that came about five hours before.
constexpr double ownWeight = 5e-5;
/// Chips, optics and pumps fail by themselves far more often than anything else.
constexpr double wearingWeight = 5e-4;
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
        // An alarm about what is known to be in trouble is an echo, and no cause.
        if (event.type.starts_with("alarm_") && !open[event.object].empty())
            continue;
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
    const Kind kind = effect.object.kind;
    const bool wears = kind == Kind::Gpu || kind == Kind::Server || kind == Kind::Link || kind == Kind::Pump;
    suspects.push_back({event, wears ? wearingWeight : ownWeight});
    return suspects;
}

double Suspects::weigh(std::size_t cause, std::size_t effect, const Tie& tie) const
{
    const Event& before = m_happenings.events[cause];
    const Time time = m_happenings.events[effect].time;
    // Through the plant, delays run from a breaker's milliseconds to a battery's hours, and no scale is favoured.
    const double nearness = toSeconds(clockSlack) / toSeconds(abs(time - before.time) + clockSlack);
    const double timeliness = (tie.isPrompt ? nearness * nearness : nearness) / toSeconds(clockSlack);
    const bool hadEnded = m_ends[cause] < time - 1min;
    // What is only impaired seldom stops another thing, unless it went on to trouble more.
    const bool isMild = before.severity != Severity::Critical && tie.object != m_happenings.events[effect].object;
    const double gravity = !isMild ? 1 : isFollowed(cause, effect) ? 0.5 : tie.isSole ? 0.2 : 0.01;
    return tie.strength * timeliness * gravity * (hadEnded ? 0.02 : 1);
}

bool Suspects::isFollowed(std::size_t cause, std::size_t effect) const
{
    const auto& events = m_happenings.events;
    const auto isLike = [&](const Event& other) {
        return other.object != events[effect].object && other.type == events[effect].type;
    };
    // Whatever harms one of many that it serves harms others alike at about that time.
    constexpr std::size_t lookedAt = 16;
    for (std::size_t other = effect - std::min(effect, lookedAt); other < std::min(events.size(), effect + lookedAt);
         ++other)
        if (other != cause && isLike(events[other]) && abs(events[other].time - events[effect].time) < 30s)
            return true;
    return false;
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
    std::vector<std::pair<ObjectId, Tie>> queue{
        {object, {.strength = 1 / strengthPerHop, .isPrompt = true, .isSole = true}}};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const auto [from, tie] = queue[next];
        const auto reach = [&, near = tie](ObjectId upstream, double share, bool isPrompt, bool isSole) {
            if (seen.insert(upstream).second) {
                ties.push_back({m_site.key(upstream), near.strength * strengthPerHop * share, true,
                                near.isPrompt && isPrompt, near.isSole && isSole});
                queue.emplace_back(upstream, ties.back());
            }
        };
        for (const Reliance reliance : allReliances) {
            const std::vector<ObjectId> upstream = dependenciesOf(m_site, from, reliance);
            // A lost link harms no chip, and is one of many.
            const bool isOneLink = reliance == Reliance::Fabric && m_site.kind(from) != Kind::Link;
            for (const ObjectId one : upstream)
                reach(one, isOneLink ? 0.3 / double(upstream.size()) : 1,
                      reliance == Reliance::Host || reliance == Reliance::Fabric,
                      reliance == Reliance::Pumps ||
                          (!isOneLink && m_site.enclosing(one, Kind::Rack) == m_site.enclosing(object, Kind::Rack)));
        }
        // What is done to a rack or a hall is done to all in it. A pump's troubles are its unit's, not the reverse.
        if (const ObjectId holder = m_site.parent(from); holder != rootObject && m_site.kind(from) != Kind::Pump)
            reach(holder, 1, false, true);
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
        const auto inside = m_site.under(*object, Kind::Server).slice(m_site.objects(Kind::Server));
        const bool isOwn =
            server ? servers.contains(m_site.key(*server))
                   : std::ranges::any_of(inside, [&](ObjectId one) { return servers.contains(m_site.key(one)); });
        // The plant reaches a job through its servers, so it counts only where their events are missing.
        const double strength = isOwn ? 1 : key.kind == Kind::Link ? 0.1 : isFabric || isStorage ? 0.5 : 0.05;
        // A job notices a failed part at once, but a cut tray or a lost switch slows it for as long as that lasts.
        ties.push_back({key, strength, true, key.kind != Kind::Tray && key.kind != Kind::Switch && !isStorage, true});
    }
    return ties;
}

} // namespace rhodes
