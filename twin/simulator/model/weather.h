#pragma once

#include "twin/simulator/model/world.h"

namespace rhodes::sim {

/// The site's climate profile, or the scenario's file.
class Weather {
public:
    explicit Weather(const World& world);

    Outdoors at(Time time) const;
    /// 1 at 15:00 local time, and -1 at 03:00.
    double afternoon(Time time) const;

private:
    double localDays(Time time) const;

    const World& m_world;
    double m_utcOffsetH;
    double m_meanC;
    double m_dailyK;
    double m_seasonalK;
    double m_depressionK;
};

} // namespace rhodes::sim
