#include "twin/planning/levels.h"

#include "twin/core/text.h"

namespace rhodes {

std::vector<LoadLevel> loadLevels(const Site& site, std::span<const Loading> loadings)
{
    std::map<std::pair<bool, Kind>, std::pair<std::int64_t, const Loading*>> found;
    for (const Loading& loading : loadings) {
        auto& [count, fullest] = found[{loading.isCooling, site.kind(loading.object)}];
        if (count++ == 0 || std::pair(loading.share(), loading.loadW) > std::pair(fullest->share(), fullest->loadW))
            fullest = &loading;
    }
    std::vector<LoadLevel> levels;
    for (const auto& [key, level] : found)
        levels.push_back({counted(level.first, kindNoun(key.second), kindPlural(key.second)), level.second});
    return levels;
}

std::vector<FailureGroup> groupFailures(const Site& site, std::span<const WhatIfCase> cases)
{
    std::vector<FailureGroup> groups;
    std::map<std::tuple<Kind, std::uint32_t, std::uint32_t, std::size_t>, std::size_t> places;
    for (const WhatIfCase& one : cases) {
        if (one.gpusLost + one.gpusDegraded + one.overloaded.size() == 0)
            continue;
        const auto [place, isNew] = places.try_emplace(
            {site.kind(one.failed.front()), one.gpusLost, one.gpusDegraded, one.overloaded.size()}, groups.size());
        ++(isNew ? groups.emplace_back(FailureGroup{&one}) : groups[place->second]).count;
    }
    return groups;
}

} // namespace rhodes
