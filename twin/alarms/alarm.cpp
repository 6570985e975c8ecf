#include "twin/alarms/alarm.h"

#include <fmt/format.h>

#include <algorithm>

namespace rhodes {
namespace {

const Alias* hostnameOf(const Site& site, ObjectId object)
{
    const auto aliases = site.aliases(object);
    const auto found = std::ranges::find(aliases, AliasType::Hostname, &Alias::type);
    return found == aliases.end() ? nullptr : &*found;
}

} // namespace

std::string portableName(const Site& site, ObjectId object)
{
    std::string below;
    for (ObjectId above = object; above != rootObject; above = site.parent(above)) {
        if (const Alias* hostname = hostnameOf(site, above))
            return hostname->text + below;
        below.insert(0, '/' + site.name(above));
    }
    return site.path(object);
}

std::string placeName(const Site& site, ObjectId object)
{
    if (object == rootObject)
        return "Whole site";
    // The name of the only building says nothing.
    const auto shortPath = [&](ObjectId inner) {
        const auto building =
            site.count(Kind::Building) == 1 ? site.enclosing(site.parent(inner), Kind::Building) : std::nullopt;
        return site.path(inner).substr(building ? site.path(*building).size() + 1 : 0);
    };
    std::string name = portableName(site, object);
    if (name == site.path(object))
        return shortPath(object);
    const auto rack = site.enclosing(object, Kind::Rack);
    return site.data().provisional || !rack ? name : fmt::format("{} in {}", name, shortPath(*rack));
}

std::string formatRoughly(Duration duration)
{
    const auto seconds = std::max<std::int64_t>(0, duration.count() / 1000);
    if (seconds < 100)
        return fmt::format("{} s", seconds);
    if (seconds < 120 * 60)
        return fmt::format("{} min", (seconds + 30) / 60);
    return seconds < 48 * 3600 ? fmt::format("{} h", seconds / 3600) : fmt::format("{} d", seconds / (24 * 3600));
}

std::string_view actionWords(Decision::Action action)
{
    constexpr std::array<std::string_view, 3> words{"Acknowledged", "Shelved", "In maintenance"};
    return words[std::size_t(action)];
}

std::string describeDecision(const Decision& decision)
{
    std::string text = fmt::format("{} by {}", actionWords(decision.action), decision.by);
    if (decision.action != Decision::Action::Acknowledge)
        text += " until " + formatTime(std::chrono::floor<std::chrono::seconds>(decision.until));
    return decision.comment.empty() ? text : fmt::format("{}: {}", text, decision.comment);
}

std::string_view stateWords(AlarmState state)
{
    constexpr std::array<std::string_view, 5> words{"Unacknowledged", "Acknowledged", "Returned", "Shelved",
                                                    "In maintenance"};
    return words[std::size_t(state)];
}

Severity toSeverity(const AlarmChange& change)
{
    if (change.type != "alarm_raised" && change.type != "alarm_worsened")
        return Severity::Info;
    return change.priority == Priority::Urgent ? Severity::Critical : Severity::Warning;
}

Event toEvent(const AlarmChange& change, const Site& site)
{
    return {.time = change.time,
            .object = site.key(site.find(change.object).value_or(rootObject)),
            .type = change.type,
            .severity = toSeverity(change),
            .text = change.text};
}

std::span<const Alarm> AlarmList::open() const
{
    return {alarms.begin(), std::ranges::partition_point(alarms, &Alarm::isOpen)};
}

std::vector<Decision> AlarmList::maintenance() const
{
    std::vector<Decision> found;
    std::ranges::copy_if(decisions, std::back_inserter(found), [&](const Decision& decision) {
        return decision.action == Decision::Action::Maintain && time < decision.until;
    });
    return found;
}

} // namespace rhodes
