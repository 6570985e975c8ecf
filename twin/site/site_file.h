#pragma once

#include "twin/site/site.h"

#include <filesystem>

namespace rhodes {

struct BuiltinSite {
    std::string name;
    std::string title;
    std::string note;
};
std::vector<BuiltinSite> builtinSites();

/// Reads and expands a built-in site or a site file. Throws Error.
SitePtr loadSite(const std::string& nameOrFile);

/// Expands the text of a site file, which may read other files only from the folder of `file`.
SitePtr parseSite(std::string_view text, const std::filesystem::path& file = "site.yaml");

/// Every type that such a site file can name.
std::vector<EquipmentType> catalogueOf(std::string_view text = "{}", const std::filesystem::path& file = "site.yaml");

} // namespace rhodes
