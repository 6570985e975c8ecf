#include "twin/site/expansion/sources.h"

#include "twin/core/files.h"
#include "twin/core/text.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

constexpr std::size_t mostBases = 16;
constexpr std::size_t mostFiles = 100;

} // namespace

SiteSources::SiteSources(const Yaml& file, std::filesystem::path folder) : m_folder(std::move(folder))
{
    add(file, 0);
}

void SiteSources::add(const Yaml& site, std::size_t depth)
{
    if (const Yaml* base = site.find("base")) {
        if (depth == mostBases)
            base->fail(fmt::format("the bases run in a circle, or past the limit of {}", mostBases));
        add(loadBase(*base), depth + 1);
    }
    for (const Yaml& name : site.itemsOf("catalogue"))
        m_typeTables.push_back(&loadFile(name));
    if (const Yaml* inventory = site.find("inventory"); inventory && inventory->find("types"))
        m_typeTables.push_back(&inventory->at("types"));
    if (const Yaml* types = site.find("types"))
        m_typeTables.push_back(types);
    m_sites.push_back(&site);
}

const Yaml& SiteSources::loadBase(const Yaml& name)
{
    const BuiltinFile* builtin = name.located([&] { return findBuiltinSite(name.text(), m_folder / name.text()); });
    return builtin ? m_loaded.emplace_back(Yaml::load(*builtin)) : loadFile(name);
}

const Yaml& SiteSources::loadFile(const Yaml& name)
{
    if (m_loaded.size() >= mostFiles)
        name.fail(fmt::format("the site reads more than the limit of {} files", mostFiles));
    return m_loaded.emplace_back(name.located([&] { return Yaml::load(confinedPath(m_folder, name.text())); }));
}

const BuiltinFile* findBuiltinSite(const std::string& name, const std::filesystem::path& file)
{
    std::error_code unreadable;
    if (is_regular_file(file, unreadable))
        return nullptr;
    std::vector<std::string> names;
    for (const BuiltinFile& builtin : builtinFilesIn("sites"))
        if (names.emplace_back(builtin.stem()) == lowered(name))
            return &builtinFile(builtin.path);
    if (const std::filesystem::path written = name;
        !exists(file, unreadable) && !written.has_extension() && !written.has_parent_path())
        throw Error(unknownName("site", name, names));
    return nullptr;
}

} // namespace rhodes
