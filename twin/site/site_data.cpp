#include "twin/site/site_data.h"

namespace rhodes {

void Tree::append(const Tree& child, std::uint32_t slot)
{
    const auto offset = std::uint32_t(nodes.size());
    const auto moved = [offset](ObjectId id) { return id == unconnected ? id : ObjectId{id.index + offset}; };
    nodes.insert(nodes.end(), child.nodes.begin(), child.nodes.end());
    nodes[offset].slot = slot;
    nodes.front().size = std::uint32_t(nodes.size());
    for (const Feed& feed : child.power)
        power.push_back({moved(feed.from), moved(feed.to), feed.standby});
    for (const Feed& feed : child.coolant)
        coolant.push_back({moved(feed.from), moved(feed.to), feed.standby});
    for (const ObjectId end : child.linkEnds)
        linkEnds.push_back(moved(end));
}

} // namespace rhodes
