#pragma once

#include "twin/core/yaml.h"

#include <deque>

namespace rhodes {

/// A site file together with the files that it names by `base` and `catalogue`.
class SiteSources {
public:
    /// `file` must outlive this. Other files are read only from `folder`.
    SiteSources(const Yaml& file, std::filesystem::path folder);

    const std::filesystem::path& folder() const { return m_folder; }
    /// The furthest base first, and the file itself last.
    std::span<const Yaml* const> sites() const { return m_sites; }
    /// Maps of types by name. A later one replaces the types of those before it.
    std::span<const Yaml* const> typeTables() const { return m_typeTables; }

private:
    void add(const Yaml& site, std::size_t depth);
    const Yaml& loadBase(const Yaml& name);
    const Yaml& loadFile(const Yaml& name);

    std::filesystem::path m_folder;
    std::deque<Yaml> m_loaded;
    std::vector<const Yaml*> m_sites;
    std::vector<const Yaml*> m_typeTables;
};

/// The built-in site that a user means by `name`, or null where they mean `file`. Throws Error, naming the nearest
/// site, where the name looks like no file's.
const BuiltinFile* findBuiltinSite(const std::string& name, const std::filesystem::path& file);

} // namespace rhodes
