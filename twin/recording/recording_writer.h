#pragma once

#include "twin/core/files.h"
#include "twin/recording/recording.h"

namespace rhodes {

/// One reading. The object is of the metric's kind, and a missing value is a reading too.
struct KeyedSample {
    MetricId metric;
    ObjectKey object;
    Time time;
    double value = missingValue;
};

/// Writes a recording from one thread. A file changes only at `commit`: until then, and after any
/// Error or a kill, it is as it was.
class RecordingWriter {
public:
    /// Throws Error where the file is one of `inputs`, is in use, or exists and may not be replaced.
    static RecordingWriter create(const std::filesystem::path& file, Replace replace,
                                  std::span<const std::filesystem::path> inputs = {});
    /// Adds to the recording, or creates it where there is no such file.
    static RecordingWriter merge(const std::filesystem::path& file);
    /// A buffer for scrubbing back, in a nameless temporary file that drops its oldest time to stay
    /// within the budget. Of memory it takes what any writer does, about 100 bytes for each series.
    static RecordingWriter rolling(std::uint64_t budgetBytes);

    RecordingWriter(RecordingWriter&&) noexcept;
    RecordingWriter& operator=(RecordingWriter&&) noexcept;
    ~RecordingWriter();

    /// The last revision; null in a new recording.
    SitePtr site() const;
    /// Adds a revision of `site()`, in force from `from` over all earlier ones. Does nothing if it is `site()`.
    void setSite(const SitePtr& site, Time from = Time::min());
    MetricsPtr metrics() const;
    /// `metrics` is `metrics()` extended, so ids keep their meaning.
    void setMetrics(const MetricsPtr& metrics);
    /// What offsets such as "+90s" count from. Of several, the earliest holds.
    void setStart(Time start);

    /// A name that the recording already has continues that source.
    SourceId addSource(const Source& source);

    /// Stores each filled column at its metric's resolution, and a state only when it changed. Times
    /// must rise, by `Source::holdsFor` as a rule. The frame's site and metrics become the recording's,
    /// and the source counts as heard. Much of the work is done on a second thread.
    void addFrame(SourceId source, const FramePtr& frame);

    /// Stores samples exactly, given in any order. A repeat of what the source already gave is dropped.
    /// The objects must be in some revision by the time of `commit`.
    void addSamples(SourceId source, std::span<const KeyedSample> samples);
    /// Forgets every sample of a source, for one whose samples are derived anew from its events.
    void removeSamples(SourceId source);
    /// A state holds to the end of the range that it was sampled in. For a file, give its first time
    /// to 1 ms past its last.
    void addHeard(SourceId source, TimeRange range);

    /// Gives the event's id: its own, or the next free one where that is 0. An event that this source
    /// gave in an earlier merge is not stored again.
    EventId addEvent(SourceId source, const Event& event);
    /// Replaces any job of the same key, which is how a running one ends.
    void addJob(const Job& job);
    void addCheckpoint(const Checkpoint& checkpoint);

    /// Samples given to addSamples and dropped as repeats; complete after `commit`.
    std::uint64_t repeatCount() const;
    std::uint64_t repeatedEventCount() const;

    /// Throws Error where `bytes` more will not fit on the disk.
    void requireSpace(std::uint64_t bytes) const;

    /// Makes the file whole and durable, and closes it. Nothing may be added afterwards.
    void commit(const Progress& progress = {});

    /// Reads the frames and events added so far, from any thread. That of a rolling buffer may outlive the writer.
    RecordingPtr reader() const;
    /// Saves what a rolling buffer holds as a recording. Any thread may call it; adding waits meanwhile.
    void saveCopy(const std::filesystem::path& file, Replace replace, const Progress& progress = {});

private:
    struct Session;
    explicit RecordingWriter(std::unique_ptr<Session> session);

    std::unique_ptr<Session> m_session;
};

/// About how large a recording of that many frames like this one will be.
std::uint64_t estimateRecordingBytes(const Frame& frame, std::int64_t frameCount);

} // namespace rhodes
