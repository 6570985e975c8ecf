#pragma once

#include "twin/core/yaml.h"
#include "twin/site/site.h"

namespace rhodes {

/// The site that a site file describes. It may read other files only from `folder`.
SitePtr expandSite(const Yaml& file, std::string name, const std::filesystem::path& folder);

} // namespace rhodes
