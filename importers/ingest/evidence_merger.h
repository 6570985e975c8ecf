#pragma once

#include "importers/ingest/placement.h"
#include "twin/recording/recording_writer.h"

#include <map>

namespace rhodes {

/// Adds what files say to a recording, leaving out the events that it already has.
class EvidenceMerger {
public:
    /// `events` are the recording's so far.
    EvidenceMerger(RecordingWriter& writer, const Placement& placement, std::vector<Event> events);

    /// Frees the file's samples as it goes, and adds to its notes.
    void add(Evidence& file, const Progress& progress);
    /// Derives health anew from all the recording's faults, where some are new. Gives notes.
    std::vector<std::string> finish();

    std::int64_t sampleCount() const { return m_sampleCount; }
    std::int64_t newEventCount() const { return m_newEventCount; }
    std::int64_t repeatedEventCount() const { return m_repeatedEventCount; }

private:
    using EventIdentity = std::tuple<Time, ObjectKey, std::string, std::string>;

    void addSeries(Evidence& file, Origin origin, const Progress& progress);
    void addEvents(Evidence& file);

    RecordingWriter& m_writer;
    const Placement& m_placement;
    std::map<EventIdentity, EventId> m_eventIds;
    std::vector<Event> m_faults;
    Time m_faultsFrom = Time::max();
    bool m_hasNewFaults = false;
    std::int64_t m_sampleCount = 0;
    std::int64_t m_newEventCount = 0;
    std::int64_t m_repeatedEventCount = 0;
};

/// From the first time in the file to 1 ms past its last.
TimeRange spanOf(const Evidence& file);

} // namespace rhodes
