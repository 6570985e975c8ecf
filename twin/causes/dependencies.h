#pragma once

#include "twin/site/site.h"

namespace rhodes {

/// How one object can come to suffer from another.
enum class Reliance : std::uint8_t {
    Host,    ///< A GPU or link on the server or switch that it is part of.
    Power,   ///< On its feeds, or those of what it stands in.
    Coolant, ///< Likewise.
    Pumps,   ///< A CDU or loop on its own pumps.
    Fabric,  ///< A link on its far end, and a server or switch on its links.
};

inline constexpr std::array allReliances{Reliance::Host, Reliance::Power, Reliance::Coolant, Reliance::Pumps,
                                         Reliance::Fabric};

/// What the object directly depends on in one way. Any one of them can keep it going.
std::vector<ObjectId> dependenciesOf(const Site& site, ObjectId object, Reliance reliance);

/// Storage and generation, which bridge the loss of a supply and are no lasting second feed.
bool isReserve(Kind kind);

/// The nearest thing outside them that all the objects depend on, however indirectly, starting in one
/// of the given ways. Of many objects it looks at an even sample.
std::optional<ObjectId> sharedDependency(const Site& site, std::span<const ObjectId> objects,
                                         std::span<const Reliance> ways);

} // namespace rhodes
