#include "twin/simulator/power/feed_loss.h"
#include <set>

namespace rhodes::sim {
namespace {

class FeedLoss {
public:
    explicit FeedLoss(const PowerNetwork& power) : m_power(power), m_nodes(power.nodes()), m_loadsOf(m_nodes.size())
    {
        for (std::uint32_t node = 0; node < m_nodes.size(); ++node)
            for (const PowerNode::Feeder& supply : m_nodes[node].supplies)
                m_loadsOf[supply.from].push_back(node);
    }

    /// How the load on each node that stays live changes.
    const std::map<std::uint32_t, double>& changesWithout(std::uint32_t lost)
    {
        m_dead = {lost};
        m_changesW.clear();
        std::set<std::uint32_t> moved;
        for (std::vector open{lost}; !open.empty();) {
            const std::uint32_t dead = open.back();
            open.pop_back();
            for (const std::uint32_t load : m_loadsOf[dead]) {
                moved.insert(load);
                if (std::ranges::none_of(m_nodes[load].supplies,
                                         [&](const auto& supply) { return isUsable(supply); }) &&
                    m_dead.insert(load).second)
                    open.push_back(load);
            }
        }
        for (const std::uint32_t load : moved)
            if (!m_dead.contains(load))
                shiftToSurvivors(load);
        for (const PowerNode::Feeder& supply : m_nodes[lost].supplies)
            addUpwards(supply.from, -m_power.state(lost).meanW * supply.share);
        return m_changesW;
    }

private:
    bool isUsable(const PowerNode::Feeder& supply) const
    {
        return !m_dead.contains(supply.from) && m_power.isLive(supply.from);
    }

    void shiftToSurvivors(std::uint32_t load)
    {
        const auto& supplies = m_nodes[load].supplies;
        double lostShare = 0;
        double keptShare = 0;
        double usable = 0;
        for (const PowerNode::Feeder& supply : supplies) {
            (isUsable(supply) ? keptShare : lostShare) += supply.share;
            usable += isUsable(supply) ? 1 : 0;
        }
        for (const PowerNode::Feeder& supply : supplies)
            if (isUsable(supply))
                addUpwards(supply.from, m_power.state(load).meanW * lostShare *
                                            (keptShare > 0 ? supply.share / keptShare : 1 / usable));
    }

    void addUpwards(std::uint32_t node, double watts)
    {
        if (constexpr double negligibleW = 1; std::abs(watts) < negligibleW)
            return;
        m_changesW[node] += watts;
        for (const PowerNode::Feeder& supply : m_nodes[node].supplies)
            addUpwards(supply.from, watts * supply.share);
    }

    const PowerNetwork& m_power;
    std::span<const PowerNode> m_nodes;
    std::vector<std::vector<std::uint32_t>> m_loadsOf;
    std::set<std::uint32_t> m_dead;
    std::map<std::uint32_t, double> m_changesW;
};

} // namespace

std::vector<LoadAfterLoss> loadsAfterOneLoss(const PowerNetwork& power)
{
    std::vector<LoadAfterLoss> worst;
    std::vector<bool> supplies(power.nodes().size());
    for (std::uint32_t node = 0; node < power.nodes().size(); ++node) {
        worst.push_back({power.state(node).meanW});
        for (const PowerNode::Feeder& supply : power.nodes()[node].supplies)
            supplies[supply.from] = true;
    }
    FeedLoss loss(power);
    for (std::uint32_t lost = 0; lost < supplies.size(); ++lost) {
        if (!supplies[lost])
            continue;
        for (const auto& [node, changeW] : loss.changesWithout(lost))
            if (const double watts = power.state(node).meanW + changeW; watts > worst[node].watts + 1)
                worst[node] = {watts, power.nodes()[lost].object};
    }
    return worst;
}

} // namespace rhodes::sim
