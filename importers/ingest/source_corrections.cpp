#include "importers/ingest/source_corrections.h"

#include "twin/core/text.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

/// One file may give several, such as "plant.csv" and "plant.csv (change of value)".
std::vector<SourceId> sourcesNamed(const RecordingWriter& writer, const std::string& name)
{
    std::vector<SourceId> ids;
    for (SourceId id; const Source& source : writer.sources()) {
        if (source.name == name || source.name.starts_with(name + " ("))
            ids.push_back(id);
        ++id.index;
    }
    return ids;
}

void setOffset(RecordingWriter& writer, const std::string& name, Duration offset, std::vector<std::string>& changes)
{
    for (const SourceId id : sourcesNamed(writer, name)) {
        const Source source = writer.sources()[id.index];
        if (source.clockOffset != offset)
            changes.push_back(fmt::format("moved {} by {:+}s", source.name, toSeconds(offset - source.clockOffset)));
        writer.setClockOffset(id, offset);
    }
}

} // namespace

std::vector<std::string> correctSources(RecordingWriter& writer, std::span<Evidence> files,
                                        const IngestOptions& options)
{
    std::vector<std::string> changes;
    std::vector<std::string> names;
    for (const Source& source : writer.sources())
        if (source.name != faultSourceName)
            names.push_back(
                source.name.substr(0, source.name.ends_with(')') ? source.name.rfind(" (") : std::string::npos));
    for (const Evidence& file : files)
        names.push_back(file.sourceName);
    for (const auto& [name, offset] : options.clockOffsets) {
        if (name.empty())
            continue;
        if (std::ranges::count(names, name) == 0)
            throw Error(unknownName("source", name, names));
        setOffset(writer, name, offset, changes);
    }

    for (Evidence& file : files) {
        for (const SourceId id : sourcesNamed(writer, file.sourceName)) {
            const Source source = writer.sources()[id.index];
            file.clockOffset = source.clockOffset;
            if (options.reread) {
                writer.clearSource(id);
                changes.push_back(fmt::format("removed what {} gave before", source.name));
            } else if (!source.zone.empty() && !file.zone.empty() && lowered(source.zone) != lowered(file.zone)) {
                throw Error(
                    fmt::format("{} was read in the zone {} before; add --reread to correct that, or rename the "
                                "file if it is another",
                                source.name, source.zone));
            }
        }
        for (const std::string& name : {std::string(), file.sourceName})
            if (const auto given = options.clockOffsets.find(name); given != options.clockOffsets.end())
                file.clockOffset = given->second;
        setOffset(writer, file.sourceName, file.clockOffset, changes);
    }
    return changes;
}

} // namespace rhodes
