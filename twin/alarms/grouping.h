#pragma once

#include "twin/alarms/watch.h"

namespace rhodes {

class CableRouter;

/// Turns raised conditions into findings. Each condition goes beneath its likely cause, and causes of one
/// sort that began together become one finding, which keeps its key while it shrinks.
class Grouping {
public:
    /// The conditions of one watch that lie in a place and began within a stretch of time.
    struct Group {
        AlarmKey key;
        std::size_t watch = 0;
        ObjectKey place;
        Time first;
        Time last;
    };

    /// Trouble in the `maintained` objects hides nothing serious outside them.
    std::vector<Finding> find(const Frame& frame, std::span<const Watch> watches, std::span<const ObjectId> maintained);

    /// Whether the last `find` left out an earlier finding only because it is now part of another.
    bool wasAbsorbed(const AlarmKey& key) const;
    /// Whether it left one out because nothing has been heard of its place since a restart.
    bool awaits(const AlarmKey& key) const;
    /// After a restart, so that the finding keeps its key.
    void expect(Group group) { m_groups.push_back(std::move(group)); }

private:
    std::vector<Group> m_groups;
    std::vector<AlarmKey> m_absorbed;
    Time m_lastTime;
    SitePtr m_routedSite;
    std::shared_ptr<CableRouter> m_router; ///< Only while a tray is at fault.
};

} // namespace rhodes
