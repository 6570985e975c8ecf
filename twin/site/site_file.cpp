#include "twin/site/site_file.h"

#include "twin/core/text.h"
#include "twin/site/expansion/expand.h"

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
    std::error_code unreadable;
    std::vector<std::string> names;
    for (const BuiltinFile& builtin : builtinFilesIn("sites"))
        if (names.emplace_back(builtin.stem()) == lowered(nameOrFile) && !is_regular_file(file, unreadable))
            return expandSite(Yaml::load(builtin), names.back(), {});
    if (!exists(file, unreadable) && !file.has_extension() && !file.has_parent_path())
        throw Error(unknownName("site", nameOrFile, names));
    return expandSite(Yaml::load(file), file.stem().string(), file.parent_path());
}

SitePtr parseSite(std::string_view text, const std::filesystem::path& file)
{
    return expandSite(Yaml::parse(text, file.string()), file.stem().string(), file.parent_path());
}

} // namespace rhodes
