#include "twin/alarms/handover.h"

#include <fmt/ranges.h>

namespace rhodes {
namespace {

std::string entryFor(const Alarm& alarm, Time now)
{
    std::string text = fmt::format("P{} {}, {}", int(alarm.priority), alarm.title, alarm.place);
    if (!alarm.value.empty())
        text += ", " + alarm.value;
    text += fmt::format(", for {}", formatRoughly(alarm.returned.value_or(now) - alarm.since));
    if (alarm.isSimulated)
        text += " (simulated)";
    for (const Consequence& consequence : alarm.consequences)
        text += "\n    " + consequence.text;
    if (!alarm.note.empty())
        text += "\n    " + alarm.note;
    if (alarm.decision)
        text += "\n    " + describeDecision(*alarm.decision);
    return text;
}

} // namespace

std::string handoverSummary(const AlarmList& list, std::string_view siteTitle, Time from,
                            const std::function<std::string(Time)>& writeTime)
{
    std::string text = fmt::format("{}: handover from {} to {}\n", siteTitle, writeTime(from), writeTime(list.time));
    const auto addSection = [&](std::string_view title, const std::vector<std::string>& entries) {
        if (entries.empty())
            text += fmt::format("\n{}: none\n", title);
        else
            text += fmt::format("\n{}: {}\n- {}\n", title, entries.size(), fmt::join(entries, "\n- "));
    };
    const auto entriesIn = [&](AlarmState state) {
        std::vector<std::string> entries;
        for (const Alarm& alarm : list.alarms) {
            if (alarm.state == state)
                entries.push_back(entryFor(alarm, list.time));
        }
        return entries;
    };
    addSection("Open, unacknowledged", entriesIn(AlarmState::Unacknowledged));
    addSection("Open, acknowledged", entriesIn(AlarmState::Acknowledged));
    addSection("Back to normal, unacknowledged", entriesIn(AlarmState::Returned));
    addSection("Shelved", entriesIn(AlarmState::Shelved));

    std::vector<std::string> maintenance;
    for (const Decision& decision : list.maintenance())
        maintenance.push_back(fmt::format("{}\n    {}", decision.key.object, describeDecision(decision)));
    addSection("In maintenance", maintenance);

    std::vector<std::string> changes;
    for (const AlarmChange& change : *list.changes) {
        if (change.time >= from)
            changes.push_back(fmt::format("{} {}", writeTime(change.time), change.text));
    }
    addSection("Changes", changes);
    return text;
}

} // namespace rhodes
