#pragma once

#include "twin/recording/recording.h"

#include <map>

namespace rhodes {

/// Between keys and paths, for the jobs and all the revisions that a recording has now. It never waits for the disk.
class RecordedPaths {
public:
    explicit RecordedPaths(const Recording& recording);

    /// The revision in force at `time`, which is all that a path depends on.
    const Site& siteAt(Time time) const;
    /// As it was at `time`, or in the last revision that has it.
    std::string path(ObjectKey object, Time time) const;
    /// A path, an alias or "jobs/NAME", by the last revision that knows it. Throws Error naming the nearest.
    ObjectKey resolve(std::string_view pathOrAlias) const;
    /// Whether `inner` is `outer` or was within it. The root holds the jobs too.
    bool contains(ObjectKey outer, ObjectKey inner, Time time) const;

private:
    std::map<Time, SitePtr> m_revisions;
    std::map<std::uint32_t, std::string> m_jobPaths;
};

} // namespace rhodes
