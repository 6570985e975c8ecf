#include "importers/ingest/evidence_merger.h"

#include "importers/ingest/faults.h"
#include "importers/ingest/sampling.h"
#include "twin/core/text.h"
#include "twin/recording/reading/sample_listing.h"

#include <fmt/format.h>

#include <algorithm>

namespace rhodes {
namespace {

constexpr std::size_t samplesAtOnce = 1 << 14;

} // namespace

EvidenceMerger::EvidenceMerger(RecordingWriter& writer, const Placement& placement, bool wasCorrected)
    : m_writer(writer), m_placement(placement)
{
    const RecordingPtr recording = writer.reader();
    const auto noteJob = [&](ObjectKey object) {
        if (object.kind == Kind::Job)
            m_nextJobSerial = std::max(m_nextJobSerial, object.serial + 1);
    };
    recording->forEachEvent(allTime, [&](const Event& event) {
        m_eventIds.emplace(EventIdentity(event.time, event.object, event.type, event.text), event.id);
        noteJob(event.object);
        if (isFaultEvent(event))
            m_faults.push_back(event);
    });
    for (const Job& job : recording->jobs(allTime)) {
        m_jobKeys[{job.name, job.during.from}] = job.key;
        noteJob(job.key);
    }
    const auto faults = std::ranges::find(writer.sources(), faultSourceName, &Source::name);
    if (faults == writer.sources().end())
        return;
    m_faultsChanged = wasCorrected;
    if (const auto heard = recording->heard({std::uint32_t(faults - writer.sources().begin())}); !heard.empty())
        m_faultsFrom = wasCorrected ? recording->start() : heard.front().from;
}

void EvidenceMerger::add(Evidence& file, std::optional<bool> changeOfValue, const Progress& progress)
{
    if (file.recording)
        return addRecording(file, progress);
    const auto span = spanOf(file);
    if (!span)
        return;
    const auto addSource = [&](const char* suffix, Origin origin, Duration holdsFor) {
        const SourceId source =
            m_writer.addSource({file.sourceName + suffix, origin, holdsFor, file.clockOffset, file.zone});
        m_writer.addHeard(source, *span);
        return source;
    };
    const MetricsPtr metrics = m_writer.metrics();
    if (const auto held = takeChangeOfValue(file.series, *metrics, changeOfValue); !held.empty()) {
        addSeries(file, addSource(" (change of value)", Origin::Measured, span->length()), held, progress);
        file.notes.push_back(fmt::format("{} logged on a change of value, so each value holds until the next{}",
                                         counted(std::ssize(held), "series is", "series are"),
                                         changeOfValue ? "" : "; if not, say --change-of-value no"));
    }
    const std::span<const Series> simulated = std::ranges::stable_partition(
        file.series, [](const Series& series) { return series.origin == Origin::Measured; });
    if (!simulated.empty())
        addSeries(file, addSource(" (simulated)", Origin::Simulated, holdingTime(simulated, *metrics)), simulated,
                  progress);
    file.series.resize(file.series.size() - simulated.size());
    if (file.series.empty() && file.events.empty() && file.jobs.empty())
        return;
    const SourceId source = addSource("", Origin::Measured, holdingTime(file.series, *metrics));
    addJobs(file, source);
    addEvents(file, {&source, 1});
    addSeries(file, source, file.series, progress);
    file.series.clear();
}

/// A part of each series at a time, so that those sampled together share their tiles.
void EvidenceMerger::addSeries(const Evidence& file, SourceId source, std::span<const Series> series,
                               const Progress& progress)
{
    struct Cursor {
        MetricId metric;
        ObjectKey object;
        std::span<const TimedValue> rest;
    };
    std::vector<Cursor> cursors;
    std::size_t total = 0;
    for (const Series& one : series) {
        cursors.push_back({one.metric, m_placement.keyOf(file, one.object), one.points});
        total += one.points.size();
    }
    std::ranges::stable_sort(cursors, {}, [](const Cursor& cursor) { return std::pair(cursor.metric, cursor.object); });
    std::vector<KeyedSample> batch;
    for (std::size_t done = 0; done < total;) {
        std::erase_if(cursors, [](const Cursor& cursor) { return cursor.rest.empty(); });
        for (Cursor& cursor : cursors) {
            batch.push_back({cursor.metric, cursor.object, cursor.rest.front().time, cursor.rest.front().value});
            cursor.rest = cursor.rest.subspan(1);
            if (++done < total && batch.size() < samplesAtOnce)
                continue;
            m_writer.addSamples(source, batch);
            batch.clear();
            progress.advance(double(done) / double(total));
        }
    }
    m_sampleCount += std::int64_t(total);
}

ObjectKey EvidenceMerger::keyOfRecorded(const Evidence& file, ObjectKey object) const
{
    const std::uint32_t position = file.positions.at(object);
    return object.kind == Kind::Job ? file.jobs[position].job.key : m_placement.keyOf(file, file.objects[position]);
}

void EvidenceMerger::addRecording(Evidence& file, const Progress& progress)
{
    const Recording& recording = *file.recording;
    std::vector<SourceId> sources;
    for (Source source : recording.sources()) {
        const Duration ownOffset = source.clockOffset;
        source.clockOffset += file.clockOffset;
        sources.push_back(m_writer.addSource(source));
        for (const TimeRange range : recording.heard({std::uint32_t(sources.size() - 1)}))
            m_writer.addHeard(sources.back(), {range.from - ownOffset, range.to - ownOffset});
    }
    for (LoggedJob& logged : file.jobs)
        for (Time* time : {&logged.job.during.from, &logged.job.during.to})
            *time += *time == Time::max() ? Duration() : file.clockOffset;
    addJobs(file, {});
    addEvents(file, sources);

    std::vector<Note> notes = m_writer.reader()->notes();
    for (Note note : recording.notes()) {
        note.time += file.clockOffset;
        note.object = keyOfRecorded(file, note.object);
        note.id = notes.empty() ? 1 : std::ranges::max(notes, {}, &Note::id).id + 1;
        if (std::ranges::none_of(notes,
                                 [&](const Note& own) { return own.time == note.time && own.text == note.text; }))
            m_writer.addNote(notes.emplace_back(note));
    }
    const std::vector<MetricId> metrics = recording.recordedMetrics();
    for (double done = 0; const MetricId metric : metrics) {
        copyMetric(file, metric, sources,
                   progress.part(done / double(metrics.size()), (done + 1) / double(metrics.size())));
        ++done;
    }
}

void EvidenceMerger::copyMetric(const Evidence& file, MetricId metric, std::span<const SourceId> sources,
                                const Progress& progress)
{
    const Recording& recording = *file.recording;
    const MetricId copied = m_writer.metrics()->resolve((*recording.metrics())[metric].name);
    std::unordered_map<std::uint32_t, ObjectKey> keys;
    for (const ObjectKey object : recording.recordedObjects(metric))
        keys[object.serial] = keyOfRecorded(file, object);
    const std::vector<Source> own = recording.sources();
    std::vector<std::vector<KeyedSample>> batches(own.size());
    const auto addBatches = [&] {
        for (std::size_t source = 0; source < batches.size(); ++source) {
            // The health of a fault log is derived again from its events.
            if (own[source].name != faultSourceName) {
                m_writer.addSamples(sources[source], batches[source]);
                m_sampleCount += std::ssize(batches[source]);
            }
            batches[source].clear();
        }
    };
    const TimeRange span = file.covers.value_or(TimeRange());
    std::size_t waiting = 0;
    storage::listSamplesToCopy(*recording.store(), metric, span, [&](std::span<const StoredSample> samples) {
        for (const auto& [time, value, object, source, origin] : samples) {
            // A live recording may have gained objects and sources since it was opened.
            if (const auto key = keys.find(object.serial); key != keys.end() && source.index < sources.size())
                batches[source.index].push_back({copied, key->second, time - own[source.index].clockOffset, value});
        }
        if ((waiting += samples.size()) < samplesAtOnce)
            return;
        waiting = 0;
        addBatches();
        progress.advance(toSeconds(samples.front().time - span.from) / toSeconds(span.length()));
    });
    addBatches();
}

void EvidenceMerger::addJobs(Evidence& file, std::optional<SourceId> source)
{
    std::vector<std::optional<ObjectKey>> keys(file.objects.size());
    for (auto& [job, servers] : file.jobs) {
        for (const std::uint32_t server : servers) {
            if (!keys[server])
                keys[server] = m_placement.keyOf(file, file.objects[server]);
            job.servers.push_back(*keys[server]);
        }
        const Time start = job.during.from + (source ? offsetOf(*source) : Duration());
        const auto [known, isNew] = m_jobKeys.try_emplace({job.name, start}, ObjectKey{Kind::Job, m_nextJobSerial});
        m_nextJobSerial += isNew ? 1 : 0;
        job.key = known->second;
        // An older listing, in which the job still ran, must not take its end away.
        if (isNew || job.during.to != Time::max())
            m_writer.addJob(job, source);
        job.servers = {};
    }
}

void EvidenceMerger::addEvents(Evidence& file, std::span<const SourceId> sources)
{
    const auto timeOf = [&](const LoggedEvent& logged) {
        return logged.event.time + offsetOf(sources[logged.source.index]);
    };
    std::ranges::stable_sort(file.events, {}, [&](const LoggedEvent& logged) {
        return std::pair(timeOf(logged), parseNumber(logged.id).value_or(0));
    });
    std::map<std::string_view, EventId> idsInFile;
    std::int64_t lostCauses = 0;
    for (LoggedEvent& logged : file.events) {
        Event& event = logged.event;
        event.object = logged.job ? file.jobs[*logged.job].job.key : m_placement.keyOf(file, logged.object);
        if (const auto causing = idsInFile.find(logged.cause); causing != idsInFile.end())
            event.cause = causing->second;
        lostCauses += !logged.cause.empty() && !event.cause ? 1 : 0;
        const auto [stored, isNew] = m_eventIds.try_emplace({timeOf(logged), event.object, event.type, event.text});
        ++(isNew ? m_newEventCount : m_repeatedEventCount);
        if (isNew)
            stored->second = m_writer.addEvent(sources[logged.source.index], event);
        if (!logged.id.empty())
            idsInFile[logged.id] = stored->second;
        if (isNew && isFaultEvent(event)) {
            m_faults.push_back(event);
            m_faults.back().time = timeOf(logged);
            if (file.start)
                m_faultsFrom = std::min(m_faultsFrom, *file.start + file.clockOffset);
            m_faultsChanged = true;
        }
    }
    if (lostCauses > 0)
        file.notes.push_back(
            fmt::format("left out {} that no earlier event has as its id", counted(lostCauses, "cause", "causes")));
}

std::vector<std::string> EvidenceMerger::finish()
{
    if (!m_faultsChanged)
        return {};
    // All files share one source of health, since a fault may start in one and end in another.
    const SourceId source = m_writer.addSource({std::string(faultSourceName)});
    m_writer.clearSource(source);
    m_writer.setClockOffset(source, {});
    if (m_faults.empty())
        return {};
    const auto [first, last] = std::ranges::minmax_element(m_faults, {}, &Event::time);
    const TimeRange heard{std::min(m_faultsFrom, first->time), last->time + Duration(1)};
    const FaultHealth health = healthFromFaults(std::move(m_faults), heard.from);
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
