#include "twin/recording/recording_writer.h"

#include "twin/core/compression.h"
#include "twin/recording/file/happenings.h"
#include "twin/recording/file/recording_file.h"
#include "twin/recording/writing/column_recorder.h"
#include "twin/recording/writing/event_writer.h"
#include "twin/recording/writing/rolling.h"
#include "twin/recording/writing/sample_batcher.h"
#include "twin/recording/writing/worker.h"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace rhodes {

using namespace storage;
namespace fs = std::filesystem;

namespace {

/// A recording that is being written under a temporary name.
class NewRecordingFile {
public:
    NewRecordingFile(const fs::path& file, Replace replace, std::span<const fs::path> inputs = {})
        : m_file(file), m_replace(replace), m_output(file, replace, inputs)
    {
        requireNotInUse(file);
    }

    Database open() const { return openBlankFile(m_output.temporaryPath(), m_file.string()); }

    void commit()
    {
        if (std::error_code absent; m_replace == Replace::No && fs::exists(m_file, absent))
            throw Error(fmt::format("{} was made by another program meanwhile, and is left as it is", m_file.string()));
        prepareToReplace(m_file);
        m_output.commit();
    }

private:
    fs::path m_file;
    Replace m_replace;
    OutputFile m_output;
};

void requireStorable(Time time, Duration offset = {})
{
    constexpr TimeRange usable{Time(std::chrono::sys_days(std::chrono::year(1) / 1 / 1)),
                               Time(std::chrono::sys_days(std::chrono::year(10000) / 1 / 1))};
    if (!usable.contains(time) || !usable.contains(time + offset))
        throw Error("a recording holds only times in the years 1 to 9999");
}

std::string formatBytes(std::uint64_t bytes)
{
    return bytes < 1'000'000'000 ? fmt::format("{:.0f} MB", double(bytes) / 1e6)
                                 : fmt::format("{:.1f} GB", double(bytes) / 1e9);
}

} // namespace

struct RecordingWriter::Session {
    Session(Database database, Store::Start start, std::unique_ptr<NewRecordingFile> created, fs::path path)
        : file(std::move(path)), newFile(std::move(created)),
          store(std::make_shared<Store>(std::move(database), start)), contents(store->contents())
    {
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session()
    {
        worker.reset();
        if (!budgetBytes)
            store->close();
    }

    void change(const std::function<void(Contents&)>& edit)
    {
        edit(contents);
        store->changeContents(edit);
    }

    void outdateAllPyramids()
    {
        std::ranges::copy(store->metricsWithTracks(), std::inserter(outdated, outdated.end()));
    }

    ColumnRecorder& recorderOf(SourceId source, MetricId inFrame, const Metric& metric)
    {
        if (const auto found = recorders.find({source, inFrame}); found != recorders.end())
            return found->second;
        const MetricId id = contents.metrics->resolve(metric.name);
        // Pyramids grow with the frames only while those are all that the metric has.
        std::optional<Duration> step = contents.sources[source.index].holdsFor;
        if (!store->tracks(id).empty() || *step == Duration()) {
            outdated.insert(id);
            step.reset();
        }
        return recorders.try_emplace({source, inFrame}, *store, source, id, metric, step).first->second;
    }

    void finishFrames()
    {
        worker->finish();
        std::vector<TileKey> finished;
        for (auto& [key, recorder] : recorders)
            recorder.finishTiles(finished);
        for (const TileKey tile : finished)
            store->writeTile(tile);
    }

    fs::path file;
    std::optional<std::uint64_t> budgetBytes; ///< Of a rolling buffer.
    std::unique_ptr<NewRecordingFile> newFile;
    std::shared_ptr<Store> store;
    Contents contents; ///< A copy that needs no lock. Its span is not kept up.
    EventWriter events{store};
    SampleBatcher batcher{*store};
    std::set<MetricId> outdated; ///< Their pyramids are rebuilt at the end.
    MetricsPtr metricsOfFrames;
    std::map<SourceId, TimeRange> framesDuring;
    std::map<std::pair<SourceId, MetricId>, ColumnRecorder> recorders;
    std::vector<double> workerScratch;
    std::optional<Worker> worker{std::in_place};
};

RecordingWriter::RecordingWriter(std::unique_ptr<Session> session) : m_session(std::move(session))
{
}
RecordingWriter::RecordingWriter(RecordingWriter&&) noexcept = default;
RecordingWriter& RecordingWriter::operator=(RecordingWriter&&) noexcept = default;
RecordingWriter::~RecordingWriter() = default;

RecordingWriter RecordingWriter::create(const fs::path& file, Replace replace, std::span<const fs::path> inputs)
{
    auto newFile = std::make_unique<NewRecordingFile>(file, replace, inputs);
    Database database = newFile->open();
    database.execute("BEGIN IMMEDIATE");
    createTables(database);
    return RecordingWriter(
        std::make_unique<Session>(std::move(database), Store::Start::Blank, std::move(newFile), file));
}

RecordingWriter RecordingWriter::merge(const fs::path& file)
{
    if (std::error_code absent; !fs::exists(file, absent))
        return create(file, Replace::No);
    Database database = openRecordingFile(file, Database::Access::Write);
    database.execute("BEGIN IMMEDIATE");
    return RecordingWriter(std::make_unique<Session>(std::move(database), Store::Start::FromTables, nullptr, file));
}

RecordingWriter RecordingWriter::rolling(std::uint64_t budgetBytes)
{
    Database database = openBlankFile({}, "the scrub-back buffer");
    createTables(database);
    auto session = std::make_unique<Session>(std::move(database), Store::Start::Blank, nullptr, fs::path());
    session->budgetBytes = budgetBytes;
    return RecordingWriter(std::move(session));
}

SitePtr RecordingWriter::site() const
{
    return m_session->contents.lastSite();
}

void RecordingWriter::setSite(const SitePtr& site, Time from)
{
    if (site == this->site())
        return;
    from = this->site() ? storable(from) : storableTimes.from;
    if (const auto span = m_session->store->contents().span; span && from < span->to)
        m_session->outdateAllPyramids();
    m_session->change([&](Contents& contents) {
        contents.revisions.erase(contents.revisions.lower_bound(from), contents.revisions.end());
        contents.revisions[from] = site;
    });
}

MetricsPtr RecordingWriter::metrics() const
{
    return m_session->contents.metrics;
}

void RecordingWriter::setMetrics(const MetricsPtr& metrics)
{
    const MetricsPtr both = this->metrics()->extended(metrics->all());
    m_session->change([&](Contents& contents) { contents.metrics = both; });
}

void RecordingWriter::setStart(Time start)
{
    requireStorable(start);
    m_session->change([&](Contents& contents) { contents.start = std::min(start, contents.start.value_or(start)); });
}

SourceId RecordingWriter::addSource(const Source& source)
{
    const std::vector<Source>& known = m_session->contents.sources;
    const auto found = std::ranges::find_if(
        known, [&](const Source& other) { return other.name == source.name && other.origin == source.origin; });
    const SourceId id{std::uint32_t(found - known.begin())};
    const Duration holdsFor = std::clamp(source.holdsFor, Duration(), longestDuration);
    if (found != known.end() && holdsFor > found->holdsFor)
        m_session->outdateAllPyramids();
    m_session->change([&](Contents& contents) {
        if (id.index == contents.sources.size()) {
            contents.sources.push_back(
                {source.name, source.origin, {}, std::clamp(source.clockOffset, -longestDuration, longestDuration)});
            contents.heard.emplace_back();
        }
        contents.sources[id.index].holdsFor = std::max(contents.sources[id.index].holdsFor, holdsFor);
    });
    return id;
}

void RecordingWriter::addFrame(SourceId source, const FramePtr& frame)
{
    Session& session = *m_session;
    const Time time = frame->time();
    const Duration offset = session.contents.offsetOf(source);
    requireStorable(time, offset);
    TimeRange& during = session.framesDuring.try_emplace(source, TimeRange{time, time}).first->second;
    if (time < during.to)
        throw Error("frames must be recorded in order of time");
    during.to = time + tick;
    setSite(frame->sitePtr(), time + offset);
    if (std::exchange(session.metricsOfFrames, frame->metricsPtr()) != frame->metricsPtr())
        setMetrics(frame->metricsPtr());

    std::vector<TileKey> finished;
    std::vector<std::pair<ColumnRecorder*, MetricId>> recorded;
    for (MetricId metric; metric.index < frame->metrics().all().size(); ++metric.index) {
        if (frame->column(metric).empty())
            continue;
        ColumnRecorder& recorder = session.recorderOf(source, metric, frame->metrics()[metric]);
        recorder.addRows(frame->site(), time, frame->column(metric), finished);
        recorded.emplace_back(&recorder, metric);
    }
    session.store->changeContents([&](Contents& contents) {
        contents.addHeard(source,
                          {during.from, storable(time + std::max(contents.sources[source.index].holdsFor, tick))});
        contents.widenSamples({time + offset, time + offset + tick});
    });
    session.worker->post([&session, frame, offset, finished = std::move(finished), recorded = std::move(recorded)] {
        for (const auto& [recorder, metric] : recorded)
            recorder->addToPyramids(frame->sitePtr(), frame->time() + offset, frame->column(metric),
                                    session.workerScratch);
        for (const TileKey tile : finished)
            session.store->writeTile(tile);
        if (session.budgetBytes && !finished.empty())
            rollWithin(*session.store, *session.budgetBytes);
    });
}

void RecordingWriter::addSamples(SourceId source, std::span<const KeyedSample> samples)
{
    if (samples.empty())
        return;
    const auto [first, last] = std::ranges::minmax(samples, {}, &KeyedSample::time);
    const Duration offset = m_session->contents.offsetOf(source);
    requireStorable(first.time, offset);
    requireStorable(last.time, offset);
    const TimeRange during{first.time + offset, last.time + offset + tick};
    m_session->store->changeContents([&](Contents& contents) { contents.widenSamples(during); });
    m_session->batcher.add(source, samples);
}

void RecordingWriter::removeSamples(SourceId source)
{
    m_session->finishFrames();
    m_session->batcher.discard(source);
    for (const MetricId metric : m_session->store->removeTracks(source))
        m_session->outdated.insert(metric);
}

void RecordingWriter::addHeard(SourceId source, TimeRange range)
{
    const std::vector<TimeRange> before = m_session->contents.heard[source.index];
    m_session->change([&](Contents& contents) { contents.addHeard(source, clipped(range, storableTimes)); });
    if (before == m_session->contents.heard[source.index])
        return;
    for (const MetricId metric : m_session->store->metricsWithTracks()) {
        if (std::ranges::any_of(m_session->store->tracks(metric),
                                [&](const Track& track) { return track.key.source == source; }))
            m_session->outdated.insert(metric);
    }
}

EventId RecordingWriter::addEvent(SourceId source, const Event& event)
{
    const Duration offset = m_session->contents.offsetOf(source);
    requireStorable(event.time, offset);
    Event corrected = event;
    corrected.time += offset;
    return m_session->events.add(source, std::move(corrected));
}

void RecordingWriter::addJob(const Job& job)
{
    m_session->store->write([&](Database& database) { insertJob(database, job); });
}

void RecordingWriter::addCheckpoint(const Checkpoint& checkpoint)
{
    requireStorable(checkpoint.time);
    const std::string compressed = compress(checkpoint.bytes);
    m_session->store->write([&](Database& database) { insertCheckpoint(database, checkpoint.time, compressed); });
}

std::uint64_t RecordingWriter::repeatCount() const
{
    return m_session->batcher.repeatCount();
}

std::uint64_t RecordingWriter::repeatedEventCount() const
{
    return m_session->events.repeatCount();
}

void RecordingWriter::requireSpace(std::uint64_t bytes) const
{
    std::error_code unknown;
    const fs::path folder = fs::weakly_canonical(fs::absolute(m_session->file, unknown), unknown).parent_path();
    const std::uint64_t freeBytes = fs::space(folder, unknown).available;
    if (!unknown && bytes > freeBytes)
        throw Error(
            fmt::format("{} would take about {}, and its disk has {} free; record a shorter time or a longer step",
                        m_session->file.string(), formatBytes(bytes), formatBytes(freeBytes)));
}

void RecordingWriter::commit(const Progress& progress)
{
    Session& session = *m_session;
    session.finishFrames();
    std::ranges::copy(session.batcher.finish(), std::inserter(session.outdated, session.outdated.end()));
    const Contents contents = session.store->contents();
    double done = 0;
    for (const MetricId metric : session.outdated) {
        const auto advance = [&](double fraction) {
            progress.advance((done + fraction) / double(session.outdated.size()));
        };
        rebuildPyramids(*session.store, contents, metric, {advance, progress.stop});
        ++done;
    }
    session.store->write([&](Database& database) {
        session.store->writeRest(database);
        database.execute("COMMIT");
    });
    session.store->close();
    if (session.newFile)
        session.newFile->commit();
}

RecordingPtr RecordingWriter::reader() const
{
    return std::make_shared<const Recording>(m_session->store);
}

void RecordingWriter::saveCopy(const fs::path& file, Replace replace, const Progress& progress)
{
    NewRecordingFile copy(file, replace);
    m_session->store->read([&](Database& database) {
        Database destination = copy.open();
        database.copyTo(destination, progress);
        destination.execute("BEGIN");
        m_session->store->writeRest(destination);
        destination.execute("COMMIT");
    });
    copy.commit();
}

std::uint64_t estimateRecordingBytes(const Frame& frame, std::int64_t frameCount)
{
    constexpr double bytesPerSample = 0.5;
    double series = 0;
    for (MetricId metric; metric.index < frame.metrics().all().size(); ++metric.index) {
        if (!frame.column(metric).empty() && frame.metrics()[metric].type != MetricType::State)
            series += frame.site().count(frame.metrics()[metric].kind);
    }
    return std::uint64_t(std::min(series * double(frameCount) * bytesPerSample, 1e19));
}

} // namespace rhodes
