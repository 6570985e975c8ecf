#pragma once

#include <cstdint>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace rhodes::sim {

/// The index of nothing.
inline constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : m_parents(count) { std::iota(m_parents.begin(), m_parents.end(), 0); }

    /// The least member of its set.
    std::uint32_t root(std::uint32_t member)
    {
        while (m_parents[member] != member)
            member = m_parents[member] = m_parents[m_parents[member]];
        return member;
    }
    void join(std::uint32_t first, std::uint32_t second)
    {
        first = root(first);
        second = root(second);
        m_parents[std::max(first, second)] = std::min(first, second);
    }

private:
    std::vector<std::uint32_t> m_parents;
};

/// Orders nodes so that each follows its suppliers, which are `node.supplies[i].from`. Inherited
/// feeds can close a cycle, as where a rack is fed by a UPS inside it; such a supply is removed.
template <typename Node>
std::vector<std::uint32_t> orderFromSources(std::vector<Node>& nodes)
{
    enum class Mark : std::uint8_t { New, Open, Done };
    std::vector<Mark> marks(nodes.size(), Mark::New);
    std::vector<std::uint32_t> order;
    std::vector<std::pair<std::uint32_t, std::size_t>> stack;
    for (std::uint32_t start = 0; start < nodes.size(); ++start) {
        if (marks[start] == Mark::New)
            stack.emplace_back(start, 0);
        while (!stack.empty()) {
            auto& [index, next] = stack.back();
            auto& supplies = nodes[index].supplies;
            marks[index] = Mark::Open;
            if (next == supplies.size()) {
                marks[index] = Mark::Done;
                order.push_back(index);
                stack.pop_back();
            } else if (const std::uint32_t from = supplies[next].from; marks[from] == Mark::Open) {
                supplies.erase(supplies.begin() + std::ptrdiff_t(next));
            } else {
                ++next;
                if (marks[from] == Mark::New)
                    stack.emplace_back(from, 0);
            }
        }
    }
    return order;
}

} // namespace rhodes::sim
