#include "app/cli/commands.h"
#include "app/cli/feed_options.h"
#include "app/cli/terminal.h"
#include "twin/alarms/alarm_engine.h"
#include "twin/alarms/handover.h"
#include "twin/recording/recording.h"

namespace rhodes {
namespace {

ExitCode runAlarms(const Arguments& arguments)
{
    const RecordingPtr recording = Recording::open(arguments.text("REC"));
    const TimeRange span = recording->span();
    const auto timeOr = [&](const char* option, Time usual) {
        return arguments.has(option) ? parseTimeOrOffset(arguments.text(option), recording->start()) : usual;
    };
    const Time to = std::min(timeOr("--to", span.to), span.to - Duration(1));
    const Time from = std::max(timeOr("--from", to - std::chrono::hours(8)), span.from);
    if (from > to)
        throw Error("the recording holds nothing in that range");
    const TerminalProgress terminal("Reading");
    const AlarmListPtr list = alarmsThrough(*recording, loadRules(*recording->metrics(), readRuleFiles(arguments)),
                                            {from, to}, terminal.progress());
    printResult(handoverSummary(*list, recording->site()->title(), from));
    return ExitCode::Success;
}

} // namespace

Command alarmsCommand()
{
    return {"alarms",
            "Apply the alarm rules to a recording, and print the handover summary",
            {{"REC", "", "A recording", Option::Form::Required},
             {"--from", "T", "The start of the shift; 8 hours before its end by default"},
             {"--to", "T", "Its end; that of the recording by default"},
             rulesOption()},
            runAlarms};
}

} // namespace rhodes
