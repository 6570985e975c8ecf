#include "twin/site/revision.h"

#include "twin/core/text.h"

#include <algorithm>
#include <unordered_map>

namespace rhodes {
namespace {

/// Pairs each object of one revision with the object that it was in the previous one.
class RevisionMatcher {
public:
    RevisionMatcher(const Site& previous, const Site& next)
        : m_previous(previous), m_next(next), m_was(next.objectCount(), unconnected), m_taken(previous.objectCount())
    {
        pair(rootObject, rootObject);
        matchAliases(AliasType::Id);
        matchAliases(AliasType::Hostname);
        for (ObjectId id; id.index < next.objectCount(); ++id.index)
            if (was(id) != unconnected)
                matchChildren(id);
    }

    ObjectId was(ObjectId id) const { return m_was[id.index]; }

private:
    void pair(ObjectId now, ObjectId before)
    {
        if (was(now) == unconnected && !m_taken[before.index] && m_next.kind(now) == m_previous.kind(before)) {
            m_was[now.index] = before;
            m_taken[before.index] = true;
        }
    }

    void matchAliases(AliasType type)
    {
        std::unordered_map<std::string, ObjectId> before;
        for (const Alias& alias : m_previous.data().aliases)
            if (alias.type == type)
                before.emplace(lowered(alias.text), alias.object);
        for (const Alias& alias : m_next.data().aliases)
            if (const auto found = before.find(lowered(alias.text)); alias.type == type && found != before.end())
                pair(alias.object, found->second);
    }

    void matchChildren(ObjectId parent)
    {
        const Children oldChildren = m_previous.children(was(parent));
        auto inStep = oldChildren.begin();
        std::unordered_map<std::string_view, ObjectId> byName; // Filled only once the order differs.
        for (const ObjectId child : m_next.children(parent)) {
            if (inStep != oldChildren.end() && m_previous.name(*inStep) == m_next.name(child)) {
                pair(child, *inStep);
                ++inStep;
                continue;
            }
            if (byName.empty())
                for (const ObjectId old : oldChildren)
                    byName.emplace(m_previous.name(old), old);
            if (const auto found = byName.find(m_next.name(child)); found != byName.end())
                pair(child, found->second);
        }
    }

    const Site& m_previous;
    const Site& m_next;
    std::vector<ObjectId> m_was;
    std::vector<bool> m_taken;
};

} // namespace

SitePtr revise(const Site& previous, SiteData next)
{
    next.keys = {};
    const Site unkeyed(next);
    const RevisionMatcher matcher(previous, unkeyed);
    for (const Kind kind : allKinds) {
        KeyTable& keys = next.keys[kind];
        keys.issued = std::max(previous.data().keys[kind].issued, previous.count(kind));
        bool renumbered = false;
        for (const ObjectId id : unkeyed.objects(kind)) {
            const ObjectId was = matcher.was(id);
            keys.serials.push_back(was == unconnected ? keys.issued++ : previous.key(was).serial);
            renumbered |= keys.serials.back() != unkeyed.indexInKind(id);
        }
        if (!renumbered)
            keys.serials = {};
    }
    return std::make_shared<const Site>(std::move(next));
}

} // namespace rhodes
