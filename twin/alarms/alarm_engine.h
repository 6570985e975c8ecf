#pragma once

#include "twin/alarms/grouping.h"
#include "twin/alarms/ledger.h"
#include "twin/core/progress.h"

namespace rhodes {

class Recording;

/// Trouble that no frame shows, such as a silent feed.
struct Signal {
    std::string subject; ///< Which feed or file.
    std::string note;
    Time since;
};

/// The rule in the key of an alert that another tool raised.
inline constexpr std::string_view foreignRule = "alertmanager";

/// Turns the frames of any source into alarms. For one thread at a time.
class AlarmEngine {
public:
    /// Alarms that stood in `earlier` go on standing until the data shows that they have ended.
    explicit AlarmEngine(std::vector<Rule> rules, const AlarmList& earlier = {});
    AlarmEngine(const AlarmEngine&) = delete;
    AlarmEngine& operator=(const AlarmEngine&) = delete;

    /// What a frame must hold.
    const std::vector<MetricId>& metrics() const { return m_metrics; }
    /// Of the last frame; empty before the first.
    std::optional<Time> time() const;

    /// Frames come in order of time, and may be of new revisions of the site.
    void update(const FramePtr& frame);
    /// Follows a recording from the last frame, or from a little before `time`, in steps that shorten
    /// towards it. It stops short of `time`, whose frame is for the caller to give.
    void approach(const Recording& recording, Time time);

    /// Replace all that the rule signalled before. They count from the next frame.
    void signal(const std::string& rule, std::span<const Signal> signals);
    void setForeignAlerts(std::vector<Finding> alerts);

    // These need a frame to have been given.
    void decide(const Decision& decision);
    void end(Decision::Action action, const AlarmKey& key, const std::string& by);
    AlarmListPtr list();
    /// The steps since the last call, for the recording.
    std::vector<AlarmChange> takeChanges() { return m_ledger.takeChanges(); }

private:
    void watch(const Site& site);
    void expect(const Alarm& alarm, const Frame& frame);
    void regroup();
    void settle();
    Ledger::Absence whyAbsent(const AlarmKey& key) const;

    std::vector<Rule> m_rules;
    std::vector<MetricId> m_metrics;
    std::vector<Watch> m_watches;
    std::map<std::string, std::vector<Finding>, std::less<>> m_signalled;
    std::vector<Alarm> m_earlier;
    std::vector<std::string> m_maintained;
    std::vector<AlarmKey> m_beneathSignals;
    Grouping m_grouping;
    Ledger m_ledger;
    FramePtr m_frame;
    Time m_regroupAt = Time::min();
};

/// What an operator who had watched the recording through `range` would see at its end. A long range is
/// looked at in about 500 steps. Throws Error.
AlarmListPtr alarmsThrough(const Recording& recording, std::vector<Rule> rules, TimeRange range,
                           const Progress& progress = {});

} // namespace rhodes
