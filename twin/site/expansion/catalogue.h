#pragma once

#include "twin/site/equipment_type.h"
#include "twin/site/expansion/sources.h"

#include <deque>
#include <map>

namespace rhodes {

/// A type together with the types that it is like.
struct Definition {
    EquipmentType type;
    std::vector<const Yaml*> layers; ///< What was written for it, the most basic first.

    /// The items under a key in every layer, since a type adds to what it is like.
    std::vector<const Yaml*> itemsOf(std::string_view key) const;
    /// The value in the last layer that has the key.
    const Yaml* find(std::string_view key) const;
};

/// Where a map lacks a key that decides which others are valid, throws InputError for a mistyping of it.
void refuseNearMiss(const Yaml& map, const std::vector<std::string>& missingKeys);

/// The types that one site file can name: its own, then those of the files that it names, then the built-in ones, then
/// the bare kinds.
class Catalogue {
public:
    /// `sources` must outlive the catalogue.
    explicit Catalogue(const SiteSources& sources);

    const Definition& root() const { return *m_root; }
    std::vector<EquipmentType> allTypes(const Yaml& where);
    /// Throws InputError at `where`, naming the nearest type.
    const Definition& named(const std::string& name, const Yaml& where);
    /// The named type as an entry of `contains` and the changes to it refine it; that type itself where they only place
    /// it.
    const Definition& refined(const Yaml& name, std::span<const Yaml* const> layers,
                              const std::vector<std::string>& entryKeys);

private:
    const Definition& lookUp(const std::string& name, const Yaml& where, const Yaml* skipped);
    const Definition& define(const Yaml& written);
    const Definition& bare(Kind kind);
    const Definition& layered(Definition base, const Yaml& layer, std::vector<std::string> otherKeys);
    std::string modelPath(const Yaml& model) const;

    std::filesystem::path m_folder;
    std::multimap<std::string, const Yaml*> m_written; ///< Of two with one name, the later replaces the earlier.
    std::deque<Definition> m_definitions;
    std::map<const Yaml*, const Definition*> m_defined; ///< Null while it is being defined.
    std::map<std::pair<const Definition*, const Yaml*>, const Definition*> m_refined;
    PerKind<const Definition*> m_bare;
    std::size_t m_likeDepth = 0;
    const Definition* m_root = nullptr;
};

} // namespace rhodes
