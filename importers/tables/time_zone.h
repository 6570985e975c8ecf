#pragma once

#include "importers/tables/calendar_text.h"

#include <QTimeZone>

namespace rhodes {

/// The moments at which a zone's clocks showed a time. They are the same, except in the hour that the
/// clocks repeat in autumn.
struct Moments {
    Time earlier;
    Time later;
};

class TimeZone {
public:
    /// An IANA name, "UTC", or a fixed offset such as "+02:00". Throws Error, naming the nearest.
    explicit TimeZone(const std::string& name);

    /// Empty for a time that the clocks skipped in spring.
    std::optional<Moments> momentsOf(WallTime wall);

private:
    Duration offsetAt(Time time) const;

    QTimeZone m_zone;
    // The offsets on either side of the day last asked about, since a look-up takes microseconds.
    std::chrono::local_days m_day = std::chrono::local_days::min();
    Duration m_offsetBefore{};
    Duration m_offsetAfter{};
};

} // namespace rhodes
