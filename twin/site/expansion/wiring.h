#pragma once

#include "twin/site/expansion/catalogue.h"
#include "twin/site/site_data.h"

namespace rhodes {

inline constexpr std::size_t mostFeeds = 20'000'000;

/// The kinds that can pass on what a network carries, which follow each other in `Kind`.
struct Medium {
    const char* name;
    Kind firstSupplier;
    Kind lastSupplier;
    std::vector<Feed> Tree::* feeds;

    bool isSuppliedBy(Kind kind) const { return kind >= firstSupplier && kind <= lastSupplier; }
};
inline constexpr Medium powerMedium{"power", Kind::Grid, Kind::Wind, &Tree::power};
inline constexpr Medium coolantMedium{"coolant", Kind::Manifold, Kind::Tank, &Tree::coolant};

/// Throws Error where the one cannot feed the other.
void requireFeed(const Medium& medium, const std::string& sourceName, Kind source, Kind load);
/// Deals the loads to the sources, as a rule's `mode`, `rotate` and `standby` say.
void addGroupFeeds(const Yaml& rule, std::span<const ObjectId> sources, std::span<const ObjectId> loads,
                   std::vector<Feed>& feeds);

/// Applies a type's `power`, `coolant` and `fabric` rules to its tree, whose slots and types are in `site`.
void wire(const Definition& definition, Tree& tree, const SiteData& site);

/// Applies a site file's `aliases` rules.
void addAliases(const Definition& root, SiteData& site);

} // namespace rhodes
