#include "importers/tables/time_zone.h"

#include "twin/core/error.h"
#include "twin/core/text.h"

namespace rhodes {
namespace {

QTimeZone findZone(const std::string& name)
{
    if (const auto fixed = parseCalendarText("2000-01-01 00:00 " + name, DateOrder::DayFirst);
        fixed && fixed->utcOffset)
        if (QTimeZone zone(int(toSeconds(*fixed->utcOffset))); zone.isValid())
            return zone;
    std::vector<std::string> names;
    for (const QByteArray& id : QTimeZone::availableTimeZoneIds()) {
        names.push_back(id.toStdString());
        if (lowered(names.back()) == lowered(name))
            return QTimeZone(id);
    }
    if (QTimeZone alias(QByteArray::fromStdString(name)); alias.isValid() && name.find('/') != std::string::npos)
        return alias;
    throw Error(unknownName("time zone", name, names));
}

} // namespace

TimeZone::TimeZone(const std::string& name) : m_zone(findZone(name))
{
}

Duration TimeZone::offsetAt(Time time) const
{
    const auto moment = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count(), Qt::UTC);
    return std::chrono::seconds(m_zone.offsetFromUtc(moment));
}

std::optional<Moments> TimeZone::momentsOf(WallTime wall)
{
    using std::chrono::days;
    if (const auto day = std::chrono::floor<days>(wall); day != m_day) {
        m_day = day;
        m_offsetBefore = offsetAt(Time(day.time_since_epoch() - days(1)));
        m_offsetAfter = offsetAt(Time(day.time_since_epoch() + days(2)));
    }
    const Time before(wall.time_since_epoch() - m_offsetBefore);
    const Time after(wall.time_since_epoch() - m_offsetAfter);
    if (before == after)
        return Moments{before, after};
    const bool showedBefore = offsetAt(before) == m_offsetBefore;
    const bool showedAfter = offsetAt(after) == m_offsetAfter;
    if (!showedBefore && !showedAfter)
        return std::nullopt;
    return Moments{showedBefore ? before : after, showedAfter ? after : before};
}

} // namespace rhodes
