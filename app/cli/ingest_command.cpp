#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/workspace/open_site.h"
#include "importers/ingest/ingest.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

AmbiguousHour parseAmbiguousHour(const std::string& word)
{
    if (word != "earlier" && word != "later")
        throw Error(fmt::format(R"(--ambiguous-hour is "earlier" or "later", not "{}")", word));
    return word == "earlier" ? AmbiguousHour::Earlier : AmbiguousHour::Later;
}

ExitCode ingestFiles(const Arguments& arguments)
{
    const auto& files = arguments.all("FILE");
    if (files.empty())
        throw Error("FILE is required; see `rhodes ingest --help`");
    IngestOptions options{.files = {files.begin(), files.end()},
                          .recording = arguments.text("--output"),
                          .zone = arguments.find("--tz").value_or(""),
                          .map = arguments.find("--map").value_or(""),
                          .metricsFile = arguments.find("--metrics").value_or("")};
    if (const auto start = arguments.find("--start"))
        options.start = parseTime(*start);
    if (const auto hour = arguments.find("--ambiguous-hour"))
        options.ambiguousHour = parseAmbiguousHour(*hour);
    if (const auto site = arguments.find("--site"))
        options.site = openSite(*site);

    const TerminalProgress terminal("Ingesting");
    for (const std::string& line : ingest(options, terminal.progress()).lines)
        printMessage(line);
    return ExitCode::Success;
}

} // namespace

Command ingestCommand()
{
    return {"ingest",
            "Read tables of samples or events into a recording",
            {{"FILE", "", "CSV, TSV, JSON or JSON Lines", Option::Form::Repeated},
             {"-o,--output", "REC", "The recording to create or merge into", Option::Form::Required},
             {"--site", "SITE", "The site that has the objects; without it, one is laid out from their names"},
             {"--map", "MAP",
              "What the columns are, where their headers do not say:\n"
              "time=COL,object=COL,gpu=COL,METRIC=COL[:UNIT]...,event=COL,text=COL;\n"
              "object=@NAME names the object of all rows"},
             {"--start", "TIME", "What times that are offsets count from, and the start of the recording"},
             {"--tz", "ZONE", "The zone of times that state none, such as America/New_York or UTC"},
             {"--ambiguous-hour", "WHICH", "earlier or later: which is meant where the clocks repeated an hour"},
             {"--metrics", "FILE", "YAML that defines further metrics"}},
            ingestFiles};
}

} // namespace rhodes
