#include "twin/causes/explanation.h"

#include "twin/causes/dependencies.h"
#include "twin/causes/suspects.h"
#include "twin/recording/recording.h"
#include "twin/simulator/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace rhodes {
namespace {

constexpr std::size_t longestChain = 64;
constexpr std::size_t mostChains = 5;
constexpr std::uint32_t mostEventsEachWay = 20'000;

/// Walks back from an event, sharing its weight among its possible causes until all of it has come to
/// rest on first causes.
class Walk {
public:
    explicit Walk(const Happenings& happenings) : m_events(happenings.events), m_suspects(happenings) {}

    struct Rest {
        double weight = 0;
        double bestShare = 0;
        std::size_t next = 0; ///< The direct cause on the heaviest way to this first cause.
    };
    using Rests = std::map<std::size_t, Rest>;

    const Rests& restsOf(std::size_t event)
    {
        if (const auto known = m_rests.find(event); known != m_rests.end())
            return known->second;
        m_open.insert(event);
        std::vector<Suspect> suspects = m_suspects.of(event);
        // Clocks that disagree can make each of two events look like the other's cause.
        std::erase_if(suspects, [&](const Suspect& suspect) {
            return suspect.event != event && (m_open.contains(suspect.event) || m_open.size() >= longestChain);
        });
        double total = 0;
        for (const Suspect& suspect : suspects)
            total += suspect.weight;

        Rests rests;
        for (const auto [cause, weight] : suspects) {
            for (const auto& [first, beyond] : cause == event ? Rests{{event, {.weight = 1}}} : restsOf(cause)) {
                const double share = weight / total * beyond.weight;
                Rest& rest = rests[first];
                rest.weight += share;
                if (share > rest.bestShare)
                    rest = {rest.weight, share, cause};
            }
        }
        constexpr double negligible = 0.002;
        const std::size_t best = heaviest(rests);
        std::erase_if(rests, [&](const auto& rest) { return rest.first != best && rest.second.weight < negligible; });
        m_open.erase(event);
        return m_rests[event] = std::move(rests);
    }

    /// Where no way leads from the symptom to `first`, the chain has only its two ends.
    CauseChain chain(std::size_t first, std::size_t symptom)
    {
        const auto rest = restsOf(symptom).find(first);
        CauseChain chain{.confidence = rest == restsOf(symptom).end() ? 0 : rest->second.weight};
        std::set<std::size_t> onChain;
        for (std::size_t at = symptom; onChain.insert(at).second;) {
            chain.events.insert(chain.events.begin(), m_events[at]);
            const auto step = restsOf(at).find(first);
            at = step == restsOf(at).end() ? first : step->second.next;
        }
        for (std::size_t other = 0; other < m_events.size(); ++other)
            if (!onChain.contains(other) && isTrouble(m_events[other]) && heaviest(restsOf(other)) == first)
                chain.alsoHit.push_back(m_events[other]);
        return chain;
    }

    /// Many like troubles that begin together, each without a cause, point at what their objects share.
    std::optional<ObjectKey> silentSuspect(const Site& site, std::size_t first)
    {
        constexpr auto together = std::chrono::seconds(30);
        constexpr std::size_t fewest = 3;
        std::set<ObjectId> objects;
        for (std::size_t other = 0; other < m_events.size(); ++other) {
            const Event& event = m_events[other];
            const auto object = site.find(event.object);
            if (object && event.type == m_events[first].type && isTrouble(event) &&
                abs(event.time - m_events[first].time) <= together && heaviest(restsOf(other)) == other)
                objects.insert(*object);
        }
        const auto shared = objects.size() < fewest
                                ? std::nullopt
                                : sharedDependency(site, std::vector(objects.begin(), objects.end()), allReliances);
        return shared ? std::optional(site.key(*shared)) : std::nullopt;
    }

private:
    static std::size_t heaviest(const Rests& rests)
    {
        return std::ranges::max_element(rests, {}, [](const auto& rest) { return rest.second.weight; })->first;
    }

    const std::vector<Event>& m_events;
    Suspects m_suspects;
    std::map<std::size_t, Rests> m_rests;
    std::set<std::size_t> m_open;
};

Error noSuchEvent(EventId id)
{
    return Error(fmt::format("there is no event {}; `rhodes events` lists them", id.number));
}

} // namespace

Explanation explain(const Happenings& happenings, EventId symptom, std::optional<EventId> chosenCause)
{
    const auto indexOf = [&](EventId id) {
        const auto found = std::ranges::find(happenings.events, id, &Event::id);
        if (found == happenings.events.end())
            throw noSuchEvent(id);
        return std::size_t(found - happenings.events.begin());
    };
    const std::size_t start = indexOf(symptom);
    Walk walk(happenings);
    std::vector<std::pair<double, std::size_t>> ranked;
    for (const auto& [first, rest] : walk.restsOf(start))
        ranked.emplace_back(-rest.weight, first);
    std::ranges::sort(ranked);
    if (chosenCause) {
        const std::size_t chosen = indexOf(*chosenCause);
        std::erase_if(ranked, [&](const auto& one) { return one.second == chosen; });
        ranked.emplace(ranked.begin(), 0, chosen);
    }
    ranked.resize(std::min(ranked.size(), mostChains));

    Explanation explanation;
    for (const auto& [weight, first] : ranked) {
        explanation.chains.push_back(walk.chain(first, start));
        if (!happenings.causesAreKnown)
            explanation.chains.back().silentSuspect = walk.silentSuspect(*happenings.site, first);
    }
    constexpr double leastConfidence = 0.3;
    const CauseChain& best = explanation.chains.front();
    const bool standsOut = best.silentSuspect || (best.events.size() > 1 && best.confidence >= leastConfidence);
    using enum Explanation::Grounds;
    explanation.grounds = chosenCause ? Author : happenings.causesAreKnown ? Known : standsOut ? Inferred : Unknown;
    return explanation;
}

Explanation explain(const Recording& recording, EventId symptom, std::optional<EventId> chosenCause)
{
    const auto eventOf = [&](EventId id) {
        if (const auto event = recording.event(id))
            return *event;
        throw noSuchEvent(id);
    };
    const Event start = eventOf(symptom);
    const TimeRange around{start.time - longestDelay, start.time + std::chrono::hours(1)};
    std::map<std::pair<Time, EventId>, Event> ordered;
    const auto add = [&](const Event& event) { return ordered.emplace(std::pair(event.time, event.id), event).second; };
    // A recorded chain may reach back further than inference does.
    for (std::optional<Event> link = start; link && add(*link);)
        link = link->cause ? recording.event(*link->cause) : std::nullopt;
    if (chosenCause)
        add(eventOf(*chosenCause));
    std::ranges::for_each(recording.events({around.from, start.time}, mostEventsEachWay), add);
    std::uint32_t later = 0;
    recording.forEachEvent({start.time, around.to}, [&](const Event& event) {
        if (++later <= mostEventsEachWay)
            add(event);
    });

    // A drill's readings are simulated too, but come without causes.
    const auto isRun = [](const Source& source) {
        return source.origin == Origin::Simulated && source.name == runSourceName;
    };
    Happenings happenings{.site = recording.siteAt(start.time),
                          .jobs = recording.jobs(around),
                          .causesAreKnown = std::ranges::all_of(recording.sources(), isRun)};
    for (auto& [order, event] : ordered)
        happenings.events.push_back(std::move(event));
    return explain(happenings, symptom, chosenCause);
}

std::optional<EventId> verdictOn(const Recording& recording, std::span<const Note> notes, EventId symptom)
{
    const auto explained = recording.event(symptom);
    std::optional<EventId> cause;
    for (const Note& note : notes)
        if (explained && note.explains == explained->time)
            recording.forEachEvent({note.time, note.time + Duration(1)}, [&](const Event& event) {
                if (!cause && event.object == note.object)
                    cause = event.id;
            });
    return cause;
}

std::optional<Event> mainSymptom(const Recording& recording, TimeRange range)
{
    const auto rank = [](const Event& event) { return std::pair(event.severity, event.object.kind == Kind::Job); };
    std::optional<Event> main;
    recording.forEachEvent(range, [&](const Event& event) {
        if (isTrouble(event) && (!main || rank(event) > rank(*main)))
            main = event;
    });
    return main;
}

} // namespace rhodes
