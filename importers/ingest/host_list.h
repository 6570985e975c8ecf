#pragma once

#include <string>
#include <vector>

namespace rhodes {

inline constexpr std::size_t mostHostsOfJob = 1'000'000;

/// "r[1-2]n[01-03,07],login" as its nine names. Throws Error.
std::vector<std::string> expandHostList(std::string_view list);

} // namespace rhodes
