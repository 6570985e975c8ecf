#pragma once

#include "importers/inventory/survey.h"

#include <filesystem>

namespace rhodes {

/// A file of NetBox's device-type library. Throws Error.
Survey readDeviceType(const std::filesystem::path& file);

/// "400gbase-x-osfp" or "4xNDR" in Gb/s; empty for what names no speed.
std::optional<double> gigabitsOf(std::string_view portType);

} // namespace rhodes
