#include "twin/core/time.h"

#include "twin/core/error.h"
#include "twin/core/text.h"
#include "twin/core/units.h"

#include <date/date.h>
#include <fmt/format.h>

#include <array>
#include <sstream>

namespace rhodes {

Duration parseDuration(std::string_view text)
{
    constexpr double longestSeconds = 1000 * 365.25 * 86400;
    const auto invalid = [&] {
        return Error(fmt::format(R"("{}" is not a duration; write one such as 20ms, 90s, 10m, 1h30m or 54d)", text));
    };
    std::string_view rest = trimmed(text);
    if (rest == "0")
        return {};
    double seconds = 0;
    do {
        const auto number = takeNumber(rest);
        const auto unitEnd = std::min(rest.find_first_of("0123456789."), rest.size());
        const auto unit = trimmed(rest.substr(0, unitEnd));
        const auto part = number ? convertUnit(*number, unit == "m" ? "min" : unit, "s") : std::nullopt;
        if (!part || *part < 0)
            throw invalid();
        seconds += *part;
        rest.remove_prefix(unitEnd);
    } while (!rest.empty());
    if (seconds > longestSeconds)
        throw Error(fmt::format(R"("{}" is longer than the limit of 1,000 years)", text));
    return fromSeconds(seconds);
}

Time parseTime(std::string_view text)
{
    std::string iso = lowered(trimmed(text));
    if (constexpr std::size_t dateLength = 10; iso.size() > dateLength && iso[dateLength] == ' ')
        iso[dateLength] = 't';
    if (iso.ends_with('z'))
        iso.replace(iso.size() - 1, 1, "+00");
    // The library computes with seconds that it has failed to read, so they are taken out first.
    Duration seconds{};
    if (const std::size_t colon = iso.find(':');
        colon != std::string::npos && iso.size() > colon + 4 && iso[colon + 3] == ':') {
        const std::size_t end = std::min(iso.find_first_not_of("0123456789.", colon + 4), iso.size());
        if (const auto number = parseNumber(std::string_view(iso).substr(colon + 4, end - colon - 4));
            number && *number < 60) {
            seconds = fromSeconds(*number);
            iso.erase(colon + 3, end - colon - 3);
        }
    }
    const auto read = [&](const char* format) -> std::optional<Time> {
        std::istringstream stream(iso);
        date::fields<std::chrono::seconds> fields;
        std::chrono::minutes offset{};
        date::from_stream(stream, format, fields, static_cast<std::string*>(nullptr), &offset);
        if (stream.fail() || stream.peek() != EOF || !fields.ymd.ok() || !fields.tod.in_conventional_range())
            return std::nullopt;
        return Time(date::sys_days(fields.ymd)) + fields.tod.to_duration() + seconds - offset;
    };
    for (const char* format : {"%Ft%R%Ez", "%Ft%R%z", "%F"})
        if (const auto time = read(format))
            return *time;
    if (read("%Ft%R"))
        throw Error(fmt::format(R"("{}" has no time zone; add Z for UTC, or an offset such as -05:00)", text));
    throw Error(fmt::format(R"("{}" is not a time; write one such as 2024-03-30T14:00:00Z)", text));
}

Time parseTimeOrOffset(std::string_view text, Time start)
{
    return text.starts_with('+') ? start + parseDuration(text.substr(1)) : parseTime(text);
}

std::string formatTime(Time time)
{
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    const std::chrono::hh_mm_ss clock(time - day);
    const auto milliseconds = clock.subseconds().count();
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", int(date.year()), unsigned(date.month()),
                       unsigned(date.day()), clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                       milliseconds == 0 ? std::string() : fmt::format(".{:03}", milliseconds));
}

std::string formatDuration(Duration duration)
{
    if (duration < Duration())
        return "-" + formatDuration(-std::max(duration, -Duration::max()));
    struct Step {
        std::int64_t milliseconds;
        std::string_view name;
    };
    constexpr std::array<Step, 4> steps{{{86'400'000, "d"}, {3'600'000, "h"}, {60'000, "min"}, {1000, "s"}}};
    const std::int64_t total = duration.count();
    for (std::size_t index = 0; index + 1 < steps.size(); ++index) {
        const auto [large, largeName] = steps[index];
        const auto [small, smallName] = steps[index + 1];
        if (total < large)
            continue;
        const std::string whole = fmt::format("{} {}", total / large, largeName);
        const std::int64_t rest = total % large / small;
        return rest == 0 ? whole : fmt::format("{} {:02} {}", whole, rest, smallName);
    }
    return total == 0 || total >= 1000 ? fmt::format("{:.3g} s", toSeconds(duration)) : fmt::format("{} ms", total);
}

} // namespace rhodes
