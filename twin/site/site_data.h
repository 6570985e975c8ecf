#pragma once

#include "twin/site/equipment_type.h"
#include "twin/site/geometry.h"
#include "twin/site/network.h"

#include <limits>
#include <map>
#include <string>
#include <vector>

namespace rhodes {

/// The most objects that a site can have, which is room for over 20 million GPUs with their links.
inline constexpr std::uint32_t mostObjects = 100'000'000;
inline constexpr std::size_t mostSlots = 2'000'000;
inline constexpr std::size_t deepestTree = 32;

/// A named place in a parent. Every copy of a rack shares the slots of its contents, which is why a
/// million GPUs need no million names or positions.
struct Slot {
    std::string name;
    std::uint32_t type = 0;
    Box box;                           ///< In the parent's axes.
    Basis countBasis = Basis::Assumed; ///< How well the number of such objects here is known.
    std::map<std::string, std::string, std::less<>> tags;
};

struct TreeNode {
    std::uint32_t slot = 0;
    std::uint32_t size = 1; ///< Objects in its subtree, itself included.
};

/// In the order that revisions match by.
enum class AliasType : std::uint8_t { Id, Hostname, Serial };

struct Alias {
    ObjectId object;
    AliasType type = AliasType::Hostname;
    std::string text;
};

inline constexpr ObjectId unconnected{std::numeric_limits<std::uint32_t>::max()};

/// Objects in depth-first order, and what joins them. The first node is the root.
struct Tree {
    std::vector<TreeNode> nodes;
    std::vector<Feed> power;
    std::vector<Feed> coolant;
    std::vector<ObjectId> linkEnds; ///< The far end of each link, in order, or `unconnected`.

    /// Adds a copy of `child` as the root's last child, in the given slot.
    void append(const Tree& child, std::uint32_t slot);
};

/// The serial of each object of one kind.
struct KeyTable {
    std::vector<std::uint32_t> serials; ///< Empty where each serial is the object's index.
    std::uint32_t issued = 0;           ///< Serials ever given out; 0 in a first revision.
};

/// A drawing or a picture to trace over in the floor plan.
struct Underlay {
    std::string file;      ///< A confined absolute path; empty for none.
    double metresEach = 1; ///< Of a drawing unit, or a pixel.
    glm::vec2 corner{0};   ///< Where its south-west corner lies.
};

/// All that defines an expanded site. `Site` adds the indexes.
struct SiteData {
    std::string name;
    bool provisional = false; ///< Laid out from hostnames alone, so no position is real.
    std::vector<EquipmentType> types;
    std::vector<Slot> slots;
    Tree tree;
    std::vector<Alias> aliases;
    PerKind<KeyTable> keys;

    // What only a site file tells, and a recording does not keep.
    bool isDrawn = false;             ///< Even where it is provisional, its positions are worth checking.
    std::vector<std::string> notices; ///< Edits that were passed over.
    Underlay underlay;
};

} // namespace rhodes
