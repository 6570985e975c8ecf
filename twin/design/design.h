#pragma once

#include "twin/core/time.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rhodes {

/// What a planner asks of a new site. An empty choice is the default one.
struct SiteBrief {
    std::string title;
    std::string accelerator;
    /// At least one of these two. Where both are given and clash, the GPUs are capped to fit.
    std::optional<std::int64_t> gpus;
    std::optional<double> budgetW; ///< At the grid, at full load on the design day.
    std::optional<std::int64_t> mostGpusInHall;
    /// With it, `gpus` counts only those that a job works on, and this share of racks is added.
    std::optional<double> spareShare;
    std::string redundancy;
    std::string cooling;
    std::string fabric;
    std::string generators;
    double oversubscription = 1;
    Duration batteryTime = std::chrono::minutes(15);
};

struct DesignChoice {
    std::string name;
    std::string title;
};
/// What a brief's "accelerator", "redundancy", "cooling", "fabric" or "generators" can be. The default comes first.
std::vector<DesignChoice> designChoices(std::string_view field);

struct SiteDesign {
    std::string text;    ///< A site file.
    std::string summary; ///< What was sized, and any cap that the budget forced, in a few sentences.
};

/// Sizes and wires a site. Throws Error where the brief cannot be met, saying what could be.
SiteDesign designSite(const SiteBrief& brief);

} // namespace rhodes
