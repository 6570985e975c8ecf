#pragma once

#include "twin/alarms/watch.h"
#include "twin/causes/blame.h"

namespace rhodes {

/// A condition, with the watch and the object that it is of.
struct Symptom {
    std::uint32_t watch = 0;
    ObjectId object;
    const Condition* condition = nullptr;

    Time since() const { return condition->since; }
    bool hasEnded() const { return condition->until != Time::max(); }
};

/// Works out which conditions follow from others. It lasts only until its watches are next updated.
class Attribution {
public:
    /// Trouble in the `maintained` objects explains nothing serious outside them.
    Attribution(const Frame& frame, std::span<const Watch> watches, std::span<const ObjectId> maintained,
                CableRouter* router);

    void forEachRaised(const std::function<void(const Symptom&)>& visit) const;
    /// For each object that others can suffer from, the worst that stands, or else the last that ended.
    std::span<const Symptom> faults() const { return m_members; }
    /// What it follows from in the end, which is itself for a fault that follows from nothing.
    Blame::FaultIndex rootOf(const Symptom& member);
    bool isMaintained(ObjectId object) const;

private:
    const Rule& ruleOf(const Symptom& member) const { return m_watches[member.watch].rule(); }
    Blame::FaultIndex faultOn(ObjectId object) const;
    Blame::FaultIndex causeOf(const Symptom& member);
    Symptom memberOf(std::uint32_t watch, const Condition& condition) const;
    std::vector<Fault> gatherFaults();
    std::uint32_t rootOf(std::uint32_t fault);

    const Site& m_site;
    std::span<const Watch> m_watches;
    std::span<const ObjectId> m_maintained;
    std::vector<Symptom> m_members; ///< Of each fault, in order of object.
    std::vector<Fault> m_faults;
    Blame m_blame;
    std::vector<Blame::FaultIndex> m_rootOf;
};

/// Whether a cable tray is or lately was at fault, so that an Attribution needs a router.
bool isTrayAtFault(std::span<const Watch> watches);

} // namespace rhodes
