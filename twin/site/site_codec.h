#pragma once

#include "twin/site/site.h"

namespace rhodes {

/// The expanded site with its keys, compressed, as a recording stores it.
std::string encodeSite(const Site& site);

/// Throws Error where the bytes are damaged.
SitePtr decodeSite(std::string_view bytes);

} // namespace rhodes
