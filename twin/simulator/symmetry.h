#pragma once

#include "twin/site/site.h"

namespace rhodes::sim {

/// Tells which objects stand alike in the tree and the three networks, as the transformers of two like halls do.
/// Each object starts with its type, and takes in its neighbours' marks until that tells no more apart.
class Symmetry {
public:
    /// `singled` are each unlike any other.
    Symmetry(const Site& site, std::span<const ObjectId> singled);

    /// Equal for objects that stand alike. It knows nothing of where they are, and so of what a tray carries.
    std::uint64_t markOf(ObjectId object) const;

private:
    /// A link, or several like ones between the same two nodes.
    struct Edge {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        std::uint64_t label = 0;
    };

    std::uint64_t ownMark(ObjectId object) const;
    std::vector<Edge> findEdges() const;
    std::size_t distinctMarks() const;

    const Site& m_site;
    std::vector<ObjectId> m_singled;
    std::vector<std::uint32_t> m_nodes; ///< By object. GPUs and links, which are most, share their holder's.
    std::vector<std::uint64_t> m_marks; ///< By node.
};

} // namespace rhodes::sim
