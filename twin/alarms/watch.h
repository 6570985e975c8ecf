#pragma once

#include "twin/alarms/detectors.h"

namespace rhodes {

/// An object on which a rule's test is met.
struct Condition {
    std::uint32_t index = 0; ///< In its kind.
    float value = 0;
    Time since;
    Time until = Time::max(); ///< When it ended.
    bool isRaised = false;    ///< It has outlasted the rule's delay.
};

/// The conditions of one rule, with its delay and deadband applied.
class Watch {
public:
    Watch(const Rule& rule, const Site& site);

    /// Whether a condition was raised or has ended.
    bool update(const Frame& frame);
    /// Carries the conditions over to another revision.
    void moveTo(const Site& from, const Site& to);
    /// After a restart: a hit under `place` continues a condition of that age, without a delay.
    void expect(ObjectKey place, Time since) { m_expected.push_back({place, since}); }
    /// Whether it is too soon to say that what was expected there has ended.
    bool awaits(ObjectKey place) const;

    const Rule& rule() const { return *m_rule; }
    /// In order of index.
    std::span<const Condition> conditions() const { return m_conditions; }
    /// For a rule with an effect, those that ended so lately that what they caused may still be recovering.
    std::span<const Condition> ended() const { return m_ended; }
    std::string describe(float value, const Metric& metric) const { return m_detector->describe(value, metric); }

private:
    struct Expectation {
        ObjectKey place;
        Time since;
        Range range;
    };

    bool merge(const Frame& frame, std::span<const Hit> hits);
    std::optional<Condition> begin(const Hit& hit, const Frame& frame) const;
    bool isUnknown(const Frame& frame, std::uint32_t index) const;
    bool raiseDue(const Frame& frame);

    const Rule* m_rule;
    std::unique_ptr<Detector> m_detector;
    std::vector<Condition> m_conditions;
    std::vector<Condition> m_ended;
    std::vector<Expectation> m_expected;
    Time m_lastTime = Time::min();
    bool m_anyWaiting = false;
};

} // namespace rhodes
