#pragma once

#include <string>
#include <string_view>

namespace rhodes {

/// Text as one CSV cell. It is quoted where it must be, and gains a leading apostrophe where a
/// spreadsheet would otherwise run it as a formula.
std::string csvCell(std::string_view text);

} // namespace rhodes
