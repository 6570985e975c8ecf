#pragma once

#include "twin/simulator/model/graph.h"
#include "twin/site/site.h"

namespace rhodes::sim {

/// The number that a model gives to some of a site's objects, found without a search.
class ObjectNumbers {
public:
    explicit ObjectNumbers(const Site& site) : m_site(site) {}

    /// `none` for an object without one.
    std::uint32_t find(ObjectId id) const
    {
        const std::vector<std::uint32_t>& numbers = m_byKind[m_site.kind(id)];
        return numbers.empty() ? none : numbers[m_site.indexInKind(id)];
    }
    std::uint32_t& operator[](ObjectId id)
    {
        std::vector<std::uint32_t>& numbers = m_byKind[m_site.kind(id)];
        numbers.resize(m_site.count(m_site.kind(id)), none);
        return numbers[m_site.indexInKind(id)];
    }

private:
    const Site& m_site;
    PerKind<std::vector<std::uint32_t>> m_byKind;
};

} // namespace rhodes::sim
