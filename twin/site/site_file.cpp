#include "twin/site/site_file.h"

#include "twin/site/expansion/catalogue.h"
#include "twin/site/expansion/expand.h"
#include "twin/site/expansion/sources.h"

#include <algorithm>

namespace rhodes {

std::vector<BuiltinSite> builtinSites()
{
    std::vector<BuiltinSite> sites;
    for (const BuiltinFile& file : builtinFilesIn("sites")) {
        // The title and note come before the first blank line, so listing sites need not parse them whole.
        const Yaml head = Yaml::load(BuiltinFile{file.path, file.bytes.substr(0, file.bytes.find("\n\n"))});
        sites.push_back({std::string(file.stem()), head.at("title").text(), head.at("note").text()});
    }
    std::ranges::sort(sites, {}, &BuiltinSite::name);
    return sites;
}

SitePtr loadSite(const std::string& nameOrFile)
{
    const std::filesystem::path file = nameOrFile;
    if (const BuiltinFile* builtin = findBuiltinSite(nameOrFile, file))
        return expandSite(Yaml::load(*builtin), std::string(builtin->stem()), {});
    return expandSite(Yaml::load(file), file.stem().string(), file.parent_path());
}

SitePtr parseSite(std::string_view text, const std::filesystem::path& file)
{
    return expandSite(Yaml::parse(text, file.string()), file.stem().string(), file.parent_path());
}

std::vector<EquipmentType> catalogueOf(std::string_view text, const std::filesystem::path& file)
{
    const Yaml site = Yaml::parse(text, file.string());
    const SiteSources sources(site, file.parent_path());
    return Catalogue(sources).allTypes(site);
}

} // namespace rhodes
