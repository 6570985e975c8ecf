#include "app/workspace/spells.h"

#include "twin/core/text.h"

#include <algorithm>
#include <map>

namespace rhodes {

namespace {

std::vector<Spell> inRows(std::vector<Spell> spells)
{
    std::ranges::stable_sort(spells, {}, [](const Spell& spell) { return spell.during.from; });
    std::vector<Time> busyUntil;
    for (Spell& spell : spells) {
        auto row = std::ranges::find_if(busyUntil, [&](Time end) { return end <= spell.during.from; });
        if (row == busyUntil.end())
            row = busyUntil.emplace(row);
        *row = spell.during.to;
        spell.row = int(row - busyUntil.begin());
    }
    return spells;
}

bool holds(const Site& site, ObjectId scope, ObjectKey key)
{
    const auto object = site.find(key);
    return scope == rootObject || (object && site.contains(scope, *object));
}

} // namespace

std::vector<Spell> jobSpells(const Recording& recording, const Site& site, ObjectId scope, TimeRange times)
{
    scope = site.enclosing(scope, Kind::Server).value_or(scope);
    const bool hasServers = !site.under(scope, Kind::Server).empty();
    std::vector<Spell> spells;
    for (const Job& job : recording.jobs(times)) {
        if (hasServers && scope != rootObject &&
            std::ranges::none_of(job.servers, [&](ObjectKey server) { return holds(site, scope, server); }))
            continue;
        const std::string tenant = job.tenant.empty() ? "" : job.tenant + " · ";
        spells.push_back(
            {job.name + " · " + tenant + counted(std::ssize(job.servers), "server", "servers"), job.during});
    }
    return inRows(std::move(spells));
}

std::vector<Spell> alarmSpells(const Recording& recording, const Site& site, ObjectId scope, TimeRange times)
{
    constexpr std::uint32_t mostRead = 20'000;
    std::vector<Spell> spells;
    std::map<std::pair<ObjectKey, std::string>, std::size_t> open;
    for (const Event& event : recording.events({Time::min(), times.to}, mostRead)) {
        const bool begins = event.type == "alarm_raised" || event.type == "alarm_worsened";
        if (!(begins || event.type == "alarm_returned" || event.type == "alarm_suppressed") ||
            !holds(site, scope, event.object))
            continue;
        // The text names the alarm, and then gives its effects in brackets and what became of it.
        const std::pair alarm(event.object,
                              event.text.substr(0, std::min(event.text.find(" ("), event.text.rfind(". "))));
        if (const auto earlier = open.extract(alarm))
            spells[earlier.mapped()].during.to = event.time;
        if (begins) {
            open[alarm] = spells.size();
            spells.push_back({alarm.second, {event.time, Time::max()}, event.severity});
        }
    }
    std::erase_if(spells, [&](const Spell& spell) { return spell.during.to < times.from; });
    return inRows(std::move(spells));
}

} // namespace rhodes
