#include "app/workspace/open_site.h"

#include "twin/core/files.h"
#include "twin/core/yaml.h"
#include "twin/recording/recording.h"
#include "twin/site/site_file.h"

namespace rhodes {

SitePtr openSite(const std::string& nameOrFile)
{
    return isRecording(nameOrFile) ? Recording::open(nameOrFile)->site() : loadSite(nameOrFile);
}

bool isScenarioFile(const std::string& file)
{
    constexpr std::uintmax_t largestBytes = 64 << 20;
    if (!file.ends_with(".yaml") && !file.ends_with(".yml"))
        return false;
    const Yaml map = Yaml::parse(readFile(file, largestBytes), file);
    const auto has = [&](const char* key) { return map.find(key) != nullptr; };
    return map.isMap() && !has("contains") && !has("base") &&
           std::ranges::any_of(std::array{"events", "jobs", "queue", "for", "weather", "loads"}, has);
}

} // namespace rhodes
