#pragma once

#include "twin/causes/dependencies.h"
#include "twin/core/time.h"

#include <functional>
#include <unordered_map>

namespace rhodes {

class CableRouter;

/// Something wrong with an object that others can suffer from.
struct Fault {
    ObjectId object;
    bool stops = false; ///< It supplies nothing. Otherwise it only strains what it supplies.
    Time since;
    Time until = Time::max();
    Time ailingSince = since; ///< Earlier, where it grew out of a lesser fault.

    /// Whether the times allow it to have caused what began at `symptom`.
    bool couldCause(Time symptom, bool byStrain) const;
};

/// Follows the site's dependencies upstream to a set of faults. It remembers what it has found, so a
/// million questions cost little more than the objects that they share. One thread at a time may use it.
class Blame {
public:
    using FaultIndex = std::optional<std::uint32_t>;

    /// At most one fault for each object. `isSupplying` says whether a reserve is carrying load.
    /// Without a router, no link is blamed on a tray.
    Blame(const Site& site, std::span<const Fault> faults, std::function<bool(ObjectId)> isSupplying,
          CableRouter* router = nullptr);

    /// The fault that has left the object without something that it needs, its own apart. Where
    /// redundant feeds were lost one after another, it is the last.
    FaultIndex cutOffBy(ObjectId object);
    /// Its own fault if that stops it, else what cut it off.
    FaultIndex stoppedBy(ObjectId object);
    /// The nearest fault of any sort upstream, starting in that way; of several, the latest.
    FaultIndex strainedBy(ObjectId object, Reliance way);

private:
    using Memo = std::unordered_map<std::uint32_t, FaultIndex>;

    FaultIndex remembered(Memo& memo, ObjectId object, const std::function<FaultIndex()>& find);
    FaultIndex faultOn(ObjectId object) const;
    bool strikesAllPumps(ObjectId object) const;
    FaultIndex cutTrayOf(ObjectId link);
    FaultIndex isolationOf(ObjectId server);
    FaultIndex faultAround(ObjectId object) const;
    FaultIndex lossOf(std::vector<ObjectId> supplies);
    FaultIndex strainThrough(ObjectId object);
    FaultIndex later(FaultIndex one, FaultIndex other) const;

    const Site& m_site;
    std::span<const Fault> m_faults;
    std::function<bool(ObjectId)> m_isSupplying;
    CableRouter* m_router;
    Memo m_faultOn;
    Memo m_stopped;
    Memo m_strained;
    int m_depth = 0;
};

} // namespace rhodes
