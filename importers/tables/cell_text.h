#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rhodes {

/// One line in one Unicode form, without control characters or colour codes, so that texts that look
/// alike compare equal and none can drive a terminal.
std::string plainText(std::string_view cell);

/// Lower-case words joined by "_": "Fault Start" and "fault-start" both give "fault_start".
std::string asKeyword(std::string_view cell);

/// In quotes and of a length fit for a message.
std::string quotedCell(std::string_view cell);

/// The first few of them, and how many more there are.
std::string quotedList(std::span<const std::string> cells);

/// Whether any cell starts like a number or a date, as none does in a row of names or units.
bool hasFigures(std::span<const std::string_view> cells);

/// Empty, or one of the ways that tools say "no value": N/A, NaN, null, [Not Supported], #DIV/0!.
bool isBlankValue(std::string_view cell);

/// "power (kW)" and "power [kW]" as a name and what stands in its brackets.
struct ColumnName {
    std::string_view name;
    std::string_view note;
};
ColumnName splitColumnName(std::string_view header);

} // namespace rhodes
