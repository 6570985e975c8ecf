#include "twin/site/expansion/wiring.h"

#include "twin/core/text.h"
#include "twin/site/expansion/fabric_rule.h"
#include "twin/site/expansion/pattern.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace rhodes {
namespace {

enum class FeedMode : std::uint8_t { Spread, Alternate, All };

void addGroupFeeds(const Yaml& rule, std::span<const ObjectId> sources, std::span<const ObjectId> loads,
                   std::vector<Feed>& feeds)
{
    static const std::vector<std::string> modes{"spread", "alternate", "all"};
    const auto mode = rule.find("mode") ? FeedMode(rule.at("mode").oneOf("mode", modes)) : FeedMode::Spread;
    const std::size_t rotate = rule.find("rotate") ? rule.at("rotate").integer(0, mostObjects) : 0;
    const bool standby = rule.find("standby") && rule.at("standby").flag();

    const std::size_t count =
        mode == FeedMode::All ? sources.size() * loads.size() : std::max(sources.size(), loads.size());
    if (feeds.size() + count > mostFeeds)
        rule.fail(fmt::format("this makes more than the limit of {} feeds", withThousands(mostFeeds)));
    const auto share = [&](std::size_t index, std::size_t among) {
        return mode == FeedMode::Spread ? index * among / count : index % among;
    };
    for (std::size_t index = 0; index < count; ++index)
        feeds.push_back({sources[(share(index, sources.size()) + rotate) % sources.size()],
                         loads[mode == FeedMode::All ? index / sources.size() : share(index, loads.size())], standby});
}

void addFeeds(const Yaml& rule, std::vector<Feed>& feeds, const Tree& tree, const SiteData& site)
{
    rule.allowKeys({"from", "to", "mode", "rotate", "groups", "standby"});
    const auto sources = matchPatterns(rule.at("from"), tree, site.slots);
    const auto loads = matchPatterns(rule.at("to"), tree, site.slots);
    const std::size_t groups = groupCount(rule, tree, site.slots, 1, std::min(sources.size(), loads.size()));
    const std::size_t before = feeds.size();
    for (std::size_t group = 0; group < groups; ++group)
        addGroupFeeds(rule, groupOf(sources, group, groups), groupOf(loads, group, groups), feeds);
    for (const Feed& feed : std::span(feeds).subspan(before))
        if (feed.from == feed.to)
            rule.fail(fmt::format(R"("{}" would supply itself)", site.slots[tree.nodes[feed.to.index].slot].name));
}

/// "node-###" with the number in place of the run of #.
std::string numbered(const std::string& pattern, std::int64_t number)
{
    const auto first = pattern.find('#');
    if (first == std::string::npos)
        return pattern;
    const auto end = std::min(pattern.find_first_not_of('#', first), pattern.size());
    return fmt::format("{}{:0{}}{}", pattern.substr(0, first), number, end - first, pattern.substr(end));
}

} // namespace

void wire(const Definition& definition, Tree& tree, const SiteData& site)
{
    for (const Yaml* rule : definition.itemsOf("power"))
        addFeeds(*rule, tree.power, tree, site);
    for (const Yaml* rule : definition.itemsOf("coolant"))
        addFeeds(*rule, tree.coolant, tree, site);
    connectLinks(definition.itemsOf("fabric"), tree, site);
}

void addAliases(const Yaml& file, SiteData& site)
{
    constexpr std::size_t longestAlias = 255;
    constexpr std::array<std::pair<const char*, AliasType>, 3> keys{
        {{"id", AliasType::Id}, {"hostname", AliasType::Hostname}, {"serial", AliasType::Serial}}};
    std::unordered_map<std::string, ObjectId> owners;
    for (const Yaml& rule : file.itemsOf("aliases")) {
        rule.allowKeys({"for", "first", "id", "hostname", "serial"});
        const auto objects = matchPatterns(rule.at("for"), site.tree, site.slots);
        const std::int64_t first = rule.find("first") ? rule.at("first").integer(0, 1'000'000'000'000) : 1;
        for (const auto& [key, type] : keys) {
            const Yaml* pattern = rule.find(key);
            if (pattern && (pattern->text().empty() || pattern->text().size() > longestAlias))
                pattern->fail(fmt::format("an alias has 1 to {} characters", longestAlias));
            for (std::size_t index = 0; pattern && index < objects.size(); ++index) {
                std::string text = numbered(pattern->text(), first + std::int64_t(index));
                if (owners.try_emplace(lowered(text), objects[index]).first->second != objects[index])
                    pattern->fail(fmt::format(R"("{}" would name two objects; a run of # stands for a counter)", text));
                site.aliases.push_back({objects[index], type, std::move(text)});
            }
        }
    }
}

} // namespace rhodes
