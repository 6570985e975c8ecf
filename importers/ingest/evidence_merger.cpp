#include "importers/ingest/evidence_merger.h"

#include "importers/ingest/faults.h"
#include "twin/core/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace rhodes {
namespace {

/// The usual step of a series with its jitter, but short of a step that skips a sample.
std::optional<Duration> usualStep(std::vector<TimedValue> points)
{
    std::ranges::sort(points, {}, &TimedValue::time);
    std::vector<Duration> steps;
    for (std::size_t index = 1; index < points.size(); ++index)
        if (points[index].time != points[index - 1].time)
            steps.push_back(points[index].time - points[index - 1].time);
    if (steps.size() < 2)
        return std::nullopt;
    std::ranges::sort(steps);
    return *std::prev(std::ranges::upper_bound(steps, steps[(steps.size() - 1) / 2] * 3 / 2));
}

/// How long a sample stays fresh, so that an hourly log is not stale for most of each hour. The
/// quickest series decides: to call a value stale too soon is no false picture, and too late is one.
Duration holdingTime(const Evidence& file, const MetricRegistry& metrics)
{
    constexpr std::size_t seriesSampled = 64;
    constexpr std::size_t pointsSampled = 20'000;
    std::optional<Duration> shortest;
    for (std::size_t index = 0; index < file.series.size(); index += file.series.size() / seriesSampled + 1) {
        const auto& [object, metric, origin, points] = file.series[index];
        if (metrics[metric].type == MetricType::State)
            continue;
        if (const auto step = usualStep({points.begin(), points.begin() + std::min(points.size(), pointsSampled)}))
            shortest = std::min(*step, shortest.value_or(*step));
    }
    return std::min<Duration>(shortest.value_or(Duration()), std::chrono::hours(25));
}

std::string sourceName(const Evidence& file)
{
    return std::filesystem::path(file.fileName).filename().string();
}

} // namespace

TimeRange spanOf(const Evidence& file)
{
    TimeRange span{Time::max(), Time::min()};
    const auto include = [&](Time time) { span = {std::min(span.from, time), std::max(span.to, time + Duration(1))}; };
    for (const Series& series : file.series)
        for (const TimedValue& point : series.points)
            include(point.time);
    for (const LoggedEvent& logged : file.events)
        include(logged.event.time);
    return span;
}

EvidenceMerger::EvidenceMerger(RecordingWriter& writer, const Placement& placement, std::vector<Event> events)
    : m_writer(writer), m_placement(placement)
{
    std::vector<MetricId> healths;
    for (Event& event : events) {
        m_eventIds.emplace(EventIdentity(event.time, event.object, event.type, event.text), event.id);
        if (!isFaultEvent(event))
            continue;
        if (std::ranges::find(healths, healthOf(event.object.kind)) == healths.end())
            healths.push_back(healthOf(event.object.kind));
        m_faults.push_back(std::move(event));
    }
    if (!healths.empty())
        m_faultsFrom = writer.reader()->nextSampleTime(Time::min(), healths).value_or(Time::max());
}

void EvidenceMerger::add(Evidence& file, const Progress& progress)
{
    addEvents(file);
    for (const Origin origin : {Origin::Measured, Origin::Simulated})
        if (std::ranges::find(file.series, origin, &Series::origin) != file.series.end())
            addSeries(file, origin, progress);
    file.series.clear();
}

void EvidenceMerger::addSeries(Evidence& file, Origin origin, const Progress& progress)
{
    const std::string name = sourceName(file) + (origin == Origin::Simulated ? " (simulated)" : "");
    const SourceId source = m_writer.addSource({name, origin, holdingTime(file, *m_writer.metrics())});
    m_writer.addHeard(source, spanOf(file));

    constexpr std::size_t batchSize = 1 << 15;
    std::vector<KeyedSample> batch;
    for (std::size_t index = 0; index < file.series.size(); ++index) {
        const Series& series = file.series[index];
        if (series.origin != origin)
            continue;
        const ObjectKey object = m_placement.keyOf(file, series.object);
        for (const TimedValue& point : series.points) {
            batch.push_back({series.metric, object, point.time, point.value});
            if (batch.size() < batchSize)
                continue;
            m_writer.addSamples(source, batch);
            batch.clear();
            progress.advance(double(index) / double(file.series.size()));
        }
        m_sampleCount += std::ssize(series.points);
    }
    m_writer.addSamples(source, batch);
}

void EvidenceMerger::addEvents(Evidence& file)
{
    if (file.events.empty())
        return;
    const SourceId source =
        m_writer.addSource({sourceName(file), Origin::Measured, holdingTime(file, *m_writer.metrics())});
    std::ranges::stable_sort(file.events, {}, [](const LoggedEvent& logged) {
        return std::pair(logged.event.time, parseNumber(logged.id).value_or(0));
    });
    std::map<std::string_view, EventId> idsInFile;
    std::int64_t lostCauses = 0;
    for (auto& [object, event, id, cause] : file.events) {
        event.object = m_placement.keyOf(file, object);
        if (const auto causing = idsInFile.find(cause); causing != idsInFile.end())
            event.cause = causing->second;
        lostCauses += !cause.empty() && !event.cause ? 1 : 0;
        const auto [stored, isNew] = m_eventIds.try_emplace({event.time, event.object, event.type, event.text});
        ++(isNew ? m_newEventCount : m_repeatedEventCount);
        if (isNew)
            stored->second = m_writer.addEvent(source, event);
        if (!id.empty())
            idsInFile[id] = stored->second;
        if (isNew && isFaultEvent(event)) {
            m_faults.push_back(event);
            m_faultsFrom = std::min(m_faultsFrom, file.start.value_or(event.time));
            m_hasNewFaults = true;
        }
    }
    if (lostCauses > 0)
        file.notes.push_back(
            fmt::format("left out {} that no earlier event has as its id", counted(lostCauses, "cause", "causes")));
}

std::vector<std::string> EvidenceMerger::finish()
{
    if (!m_hasNewFaults)
        return {};
    // All files share one source of health, since a fault may start in one and end in another.
    const auto [first, last] = std::ranges::minmax_element(m_faults, {}, &Event::time);
    const TimeRange heard{std::min(m_faultsFrom, first->time), last->time + Duration(1)};
    const FaultHealth health = healthFromFaults(std::move(m_faults), heard.from);
    const SourceId source = m_writer.addSource({"fault log"});
    m_writer.clearSource(source);
    m_writer.addSamples(source, health.samples);
    m_writer.addHeard(source, heard);

    std::vector<std::string> notes{
        fmt::format("health follows from {}", counted(health.faultCount, "fault", "faults"))};
    if (health.stillOpen > 0)
        notes.back() += fmt::format(", {} still open at the end", withThousands(health.stillOpen));
    if (health.endsWithoutStart > 0)
        notes.push_back(fmt::format("{} without a start; until then the object's health is not known",
                                    counted(health.endsWithoutStart, "fault ends", "faults end")));
    return notes;
}

} // namespace rhodes
