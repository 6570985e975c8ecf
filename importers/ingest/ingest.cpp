#include "importers/ingest/ingest.h"

#include "importers/ingest/evidence_merger.h"
#include "importers/ingest/table_evidence.h"
#include "twin/core/text.h"
#include "twin/core/yaml.h"
#include "twin/site/provisional.h"

#include <fmt/format.h>

#include <algorithm>

namespace rhodes {
namespace {

std::string describeContent(const Evidence& file)
{
    std::int64_t samples = 0;
    for (const Series& series : file.series)
        samples += std::ssize(series.points);
    std::vector<std::string> parts;
    if (samples > 0)
        parts.push_back(counted(samples, "sample", "samples"));
    if (!file.events.empty())
        parts.push_back(counted(std::ssize(file.events), "event", "events"));
    const TimeRange span = spanOf(file);
    return fmt::format("{}: read {}, from {} to {}", file.fileName, fmt::join(parts, " and "), formatTime(span.from),
                       formatTime(span.to - Duration(1)));
}

Evidence readEvidence(const std::filesystem::path& file, const IngestOptions& options, const MetricRegistry& metrics,
                      const Progress& progress)
{
    if (isRecording(file))
        throw Error(fmt::format("{} is a recording, not a table", file.string()));
    Evidence evidence = readTableEvidence(file, options, metrics, progress);
    if (evidence.series.empty() && evidence.events.empty())
        throw Error(fmt::format("{} has no samples or events{}{}", file.string(), evidence.notes.empty() ? "" : "; ",
                                fmt::join(evidence.notes, "; ")));
    return evidence;
}

SitePtr baseSite(const RecordingWriter& writer, const IngestOptions& options)
{
    SitePtr own = writer.site();
    if (!own)
        return options.site ? options.site : emptyProvisionalSite();
    if (options.site && !extendsSite(*own, *options.site))
        throw Error(fmt::format("{} is of another site ({}); leave out --site, or ingest into a new recording",
                                options.recording.string(), own->title()));
    return own;
}

void addIndented(std::vector<std::string>& lines, const std::vector<std::string>& notes)
{
    for (const std::string& note : notes)
        lines.push_back("  " + note);
}

} // namespace

IngestQuestion::IngestQuestion(Topic topic, const std::string& cause)
    : Error(cause + std::array{"; give it with --start, such as 2024-03-30T00:00:00Z",
                               "; give it with --tz, such as America/New_York or UTC",
                               "; choose with --ambiguous-hour earlier or later",
                               "; say so with --map"}[std::size_t(topic)]),
      m_topic(topic), m_causeLength(cause.size())
{
}

bool isIngestible(const std::filesystem::path& file)
{
    constexpr auto extensions =
        std::to_array<std::string_view>({".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson"});
    return std::ranges::find(extensions, lowered(file.extension().string())) != extensions.end();
}

IngestSummary ingest(const IngestOptions& options, const Progress& progress)
{
    RecordingWriter writer = RecordingWriter::merge(options.recording);
    const SitePtr site = baseSite(writer, options);
    if (!options.metricsFile.empty())
        writer.setMetrics(writer.metrics()->extended(Yaml::load(options.metricsFile)));
    std::vector<Event> earlierEvents;
    if (writer.site())
        writer.reader()->forEachEvent(allTime, [&](const Event& event) { earlierEvents.push_back(event); });

    const auto shareOf = [&](std::size_t file, double from, double to) {
        const double each = (to - from) / double(options.files.size());
        return progress.part(from + each * double(file), from + each * double(file + 1));
    };
    std::vector<Evidence> files;
    for (const auto& file : options.files)
        files.push_back(readEvidence(file, options, *writer.metrics(), shareOf(files.size(), 0, 0.5)));

    const Placement placement(site, files);
    EvidenceMerger merger(writer, placement, std::move(earlierEvents));
    writer.setSite(placement.site());
    if (options.start)
        writer.setStart(*options.start);
    IngestSummary summary;
    for (std::size_t index = 0; index < files.size(); ++index) {
        summary.lines.push_back(describeContent(files[index]));
        merger.add(files[index], shareOf(index, 0.5, 0.7));
        addIndented(summary.lines, files[index].notes);
    }
    const std::vector<std::string> faultNotes = merger.finish();
    writer.commit(progress.part(0.7, 1));

    const auto repeatedSamples = std::int64_t(writer.repeatCount());
    summary.samples = merger.sampleCount() - repeatedSamples;
    summary.events = merger.newEventCount();
    summary.lines.push_back(fmt::format("{}: added {} and {}", options.recording.string(),
                                        counted(summary.samples, "sample", "samples"),
                                        counted(summary.events, "event", "events")));
    if (repeatedSamples > 0 || merger.repeatedEventCount() > 0)
        addIndented(summary.lines, {fmt::format("left out {} and {} that it had already, or that came twice",
                                                counted(repeatedSamples, "sample", "samples"),
                                                counted(merger.repeatedEventCount(), "event", "events"))});
    addIndented(summary.lines, placement.notes());
    addIndented(summary.lines, faultNotes);
    return summary;
}

} // namespace rhodes
