#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rhodes {

/// ASCII letters only, which is all that names ignore the case of.
std::string lowered(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// The whole text as a finite number, in any locale.
std::optional<double> parseNumber(std::string_view text);

/// "100,352".
std::string withThousands(std::int64_t number);

/// "1 rack", "1,568 racks".
std::string counted(std::int64_t number, std::string_view singular, std::string_view plural);

} // namespace rhodes
