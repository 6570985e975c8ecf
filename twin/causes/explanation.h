#pragma once

#include "twin/site/site.h"
#include "twin/state/event.h"

namespace rhodes {

class Recording;
struct Note;

/// One account of how a symptom came about.
struct CauseChain {
    std::vector<Event> events;  ///< From the first cause to the symptom. The symptom alone: nothing explains it.
    double confidence = 1;      ///< Its share of the weight of all accounts: a ranking, and no probability.
    std::vector<Event> alsoHit; ///< What else followed from the first cause, in order of time.
    /// What the first cause shares with others like it that began at that moment, where that has no record.
    std::optional<ObjectKey> silentSuspect;
};

struct Explanation {
    enum class Grounds : std::uint8_t {
        Known,    ///< The simulator named each cause.
        Inferred, ///< From the three networks and the order of events.
        Unknown,  ///< Nothing explains the symptom, or no account stands out.
        Author,   ///< The first chain is the author's choice.
    };
    Grounds grounds = Grounds::Unknown;
    std::vector<CauseChain> chains; ///< The best first; never empty.
};

/// What there is to go on. Events are in order of time.
struct Happenings {
    SitePtr site;
    std::vector<Event> events;
    std::vector<Job> jobs;
    bool causesAreKnown = false;
};

/// `chosenCause` overrules the ranking. Throws Error where an id is not among the events.
Explanation explain(const Happenings& happenings, EventId symptom, std::optional<EventId> chosenCause = {});

/// Reads the hours around the symptom. It waits for the disk.
Explanation explain(const Recording& recording, EventId symptom, std::optional<EventId> chosenCause = {});

/// The first cause that one of the notes gives for the symptom, if any does.
std::optional<EventId> verdictOn(const Recording& recording, std::span<const Note> notes, EventId symptom);

/// What a range is most likely about: the first critical event of a job, or else the first of the worst.
std::optional<Event> mainSymptom(const Recording& recording, TimeRange range);

} // namespace rhodes
