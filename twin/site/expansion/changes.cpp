#include "twin/site/expansion/changes.h"

#include "twin/core/text.h"
#include "twin/site/expansion/floor_plan.h"

#include <algorithm>

namespace rhodes {

ChangeDealer::ChangeDealer(const Definition& definition, const Changes& fromOutside)
{
    for (const Yaml* layer : definition.layers)
        if (const Yaml* written = layer->find("change"))
            for (const Yaml& change : written->entries())
                add({lowered(change.key()), &change});
    for (const Change& change : fromOutside)
        add(change);
}

void ChangeDealer::add(const Change& change)
{
    const auto slash = change.path.find('/');
    Share& share = m_shares[change.path.substr(0, slash)];
    if (slash == std::string::npos)
        share.ofEntry.push_back(change.written);
    else
        share.inside.push_back({change.path.substr(slash + 1), change.written});
}

const ChangeDealer::Share& ChangeDealer::shareOf(const std::string& entryName)
{
    return m_shares[*m_entryNames.insert(lowered(entryName)).first];
}

void ChangeDealer::requireAllDealt() const
{
    for (const auto& [name, share] : m_shares)
        if (!m_entryNames.contains(name)) {
            const Yaml* written = share.ofEntry.empty() ? share.inside.front().written : share.ofEntry.front();
            written->fail(unknownName("entry", name, std::vector(m_entryNames.begin(), m_entryNames.end())));
        }
}

Yaml changedEntry(const Yaml& entry, const Yaml& change)
{
    const bool moves = std::ranges::any_of(positionKeys, [&](std::string_view key) { return change.find(key); });
    return entry.beneath(change, moves ? positionKeys : std::span<const std::string_view>());
}

} // namespace rhodes
