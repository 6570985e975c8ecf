#pragma once

#include "twin/causes/explanation.h"

#include <map>

namespace rhodes {

/// No cause is inferred over a longer time, which a large battery can bridge.
inline constexpr auto longestDelay = std::chrono::hours(8);

inline bool isTrouble(const Event& event)
{
    return event.severity != Severity::Info;
}

/// An event, by its place among the happenings, that could be the direct cause of another.
struct Suspect {
    std::size_t event = 0;
    double weight = 0;
};

/// Weighs the possible direct causes of events: troubles that came shortly before, on what the object
/// depends on. The happenings must outlive it.
class Suspects {
public:
    explicit Suspects(const Happenings& happenings);
    /// The event itself is always among them, for the chance that it has no recorded cause.
    std::vector<Suspect> of(std::size_t event);

private:
    /// A troubled object, and how readily its troubles reach the object in question.
    struct Tie {
        ObjectKey object;
        double strength = 0;
        bool isUpstream = false;
        bool isPrompt = false; ///< Nothing between them stores energy or heat.
        bool isSole = false;   ///< It serves little but the object.
    };
    const std::vector<Tie>& tiesOf(ObjectKey object);
    std::vector<Tie> equipmentTies(ObjectId object) const;
    std::vector<Tie> jobTies(ObjectKey job) const;
    bool isFollowed(std::size_t cause, std::size_t effect) const;
    double weigh(std::size_t cause, std::size_t effect, const Tie& tie) const;

    const Happenings& m_happenings;
    const Site& m_site;
    std::map<ObjectKey, std::vector<std::size_t>> m_troubles;
    std::map<EventId, std::size_t> m_places;
    std::vector<Time> m_ends; ///< By event: when its object was next said to be well.
    std::map<ObjectKey, std::vector<Tie>> m_ties;
};

} // namespace rhodes
