#include "twin/alarms/grouping.h"

#include "twin/alarms/attribution.h"
#include "twin/core/text.h"
#include "twin/site/route.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace rhodes {
namespace {

/// How many conditions of each watch.
using Tally = std::map<std::uint32_t, std::uint32_t>;

struct Root : Symptom {
    const Tally* beneath = nullptr;
    bool isMaintained = false;
};

/// The conditions that follow from no other. They point into `beneath`, which has a tally for each fault.
std::vector<Root> rootsOf(Attribution& attribution, std::vector<Tally>& beneath)
{
    const auto faults = attribution.faults();
    std::vector<Root> found;
    attribution.forEachRaised([&](const Symptom& member) {
        const auto root = attribution.rootOf(member);
        if (root && faults[*root].condition != member.condition)
            ++beneath[*root][member.watch];
        else
            found.push_back({member, root ? &beneath[*root] : nullptr, attribution.isMaintained(member.object)});
    });
    for (std::size_t fault = 0; fault < faults.size(); ++fault) {
        if (faults[fault].hasEnded() && !beneath[fault].empty())
            found.push_back({faults[fault], &beneath[fault], attribution.isMaintained(faults[fault].object)});
    }
    return found;
}

using Cluster = std::span<const Root>;

/// Splits the roots of one watch, in order of time, wherever none began for a while.
void addClusters(const Site& site, Cluster roots, std::vector<Cluster>& clusters)
{
    constexpr Duration longestGap = std::chrono::minutes(1);
    constexpr std::size_t mostApart = 40;
    std::vector<Cluster> apart;
    for (std::size_t first = 0, end = 1; first < roots.size(); ++end) {
        if (end < roots.size() && roots[end].since() - roots[end - 1].since() <= longestGap)
            continue;
        // Two far apart are a coincidence.
        if (end - first == 2 && site.parent(roots[first].object) != site.parent(roots[first + 1].object))
            apart.push_back(roots.subspan(first++, 1));
        apart.push_back(roots.subspan(first, end - first));
        first = end;
    }
    // The oldest become one, so that no rule can fill the list.
    const std::size_t oldCount = apart.size() > mostApart ? apart.size() - mostApart : 0;
    if (oldCount > 0)
        clusters.emplace_back(roots.data(), apart[oldCount].data());
    clusters.insert(clusters.end(), apart.begin() + std::ptrdiff_t(oldCount), apart.end());
}

std::vector<Cluster> clustersOf(const Site& site, std::vector<Root>& roots)
{
    const auto sort = [](const Root& root) { return std::pair(root.watch, root.isMaintained); };
    std::ranges::stable_sort(roots, {}, [&](const Root& root) { return std::pair(sort(root), root.since()); });
    std::vector<Cluster> clusters;
    for (auto first = roots.begin(); first != roots.end();) {
        const auto end = std::find_if(first, roots.end(), [&](const Root& root) { return sort(root) != sort(*first); });
        addClusters(site, {first, end}, clusters);
        first = end;
    }
    return clusters;
}

ObjectId placeOf(const Site& site, Cluster cluster)
{
    const auto [low, high] = std::ranges::minmax(cluster, {}, &Root::object);
    ObjectId place = low.object;
    while (!site.contains(place, high.object))
        place = site.parent(place);
    return place;
}

Consequence lineFor(const Rule& rule, std::uint32_t count)
{
    return {rule.urgentFrom > 0 && count >= rule.urgentFrom ? Priority::Urgent : rule.priority,
            fmt::format("{} {}", counted(count, kindNoun(rule.kind), kindPlural(rule.kind)), rule.says)};
}

/// What a group has in common, where it is most of its kind in that place and so no coincidence.
std::string sharedNote(const Site& site, const Rule& rule, Cluster cluster, ObjectId place)
{
    const bool isLink = rule.kind == Kind::Link;
    const bool isMost = 2 * cluster.size() >= site.under(place, rule.kind).count;
    const bool isTelling = isLink || (isMost && !site.enclosing(place, Kind::Rack));
    if (cluster.size() < 3 || !isTelling)
        return {};
    std::vector<ObjectId> objects;
    std::ranges::transform(cluster, std::back_inserter(objects), &Root::object);
    const std::vector<Reliance> usual{isLink ? Reliance::Fabric : Reliance::Power};
    const auto shared = sharedDependency(site, objects, rule.follows.empty() ? usual : rule.follows);
    return shared && (isMost || site.kind(*shared) == Kind::Switch) ? "All depend on " + site.path(*shared) : "";
}

Finding describeCluster(const Frame& frame, std::span<const Watch> watches, Cluster cluster, ObjectId place)
{
    const Site& site = frame.site();
    const Watch& watch = watches[cluster.front().watch];
    const Rule& rule = watch.rule();
    const auto standing = std::uint32_t(std::ranges::count(cluster, false, &Root::hasEnded));
    const Condition& worst = *std::ranges::max(cluster, {}, [&](const Root& root) {
                                  return rule.lowerIsWorse() ? -root.condition->value : root.condition->value;
                              }).condition;
    const Sample sample = frame.column(rule.metric).at(worst.index);
    const Consequence head = lineFor(rule, standing > 0 ? standing : std::uint32_t(cluster.size()));
    Finding finding{.priority = standing > 0 ? head.priority : Priority::DataQuality,
                    .since = cluster.front().since(),
                    .title = head.text.starts_with("1 ") ? head.text.substr(2) : head.text,
                    .object = portableName(site, place),
                    .place = placeName(site, place),
                    .note = sharedNote(site, rule, cluster, place),
                    .runbook = rule.runbook,
                    .count = standing,
                    .isSimulated = sample.stamp.origin == Origin::Simulated};
    if (standing == 0)
        finding.title = "Recovering from " + finding.title;
    else if (sample.isFresh(frame.time()) || rule.test == Rule::Test::Stale || rule.test == Rule::Test::Redundancy)
        finding.value = watch.describe(worst.value, frame.metrics()[rule.metric]);
    else
        finding.value = "last known";
    finding.title.front() = char(std::toupper(finding.title.front()));

    Tally beneath;
    for (const Root& root : cluster) {
        for (const auto& [other, count] : root.beneath ? *root.beneath : Tally())
            beneath[other] += count;
    }
    // What an operator wants to know first is what it did to the GPUs.
    for (const bool gpus : {true, false}) {
        for (const auto& [other, count] : beneath) {
            if ((watches[other].rule().kind == Kind::Gpu) != gpus)
                continue;
            finding.consequences.push_back(lineFor(watches[other].rule(), count));
            finding.priority = std::min(finding.priority, finding.consequences.back().priority);
            finding.count += count;
        }
    }
    std::ranges::stable_sort(finding.consequences, {}, &Consequence::priority);
    return finding;
}

/// Some of its conditions last, or have turned into a worse state, as from degraded to down.
bool stillStands(const Site& site, std::span<const Watch> watches, const Grouping::Group& group, Time ended)
{
    const Rule& rule = watches[group.watch].rule();
    const auto place = site.find(group.place);
    const Range range = place ? site.under(*place, rule.kind) : Range();
    const auto anyBegan = [&](const Watch& watch, Time first, Time last) {
        return std::ranges::any_of(watch.conditions(), [&](const Condition& one) {
            return range.contains(one.index) && one.since >= first && one.since <= last;
        });
    };
    return anyBegan(watches[group.watch], group.first, group.last) ||
           std::ranges::any_of(watches, [&](const Watch& other) {
               const bool isWorse = rule.test == Rule::Test::Is && other.rule().test == rule.test &&
                                    other.rule().metric == rule.metric && other.rule().limit.number > rule.limit.number;
               return isWorse && anyBegan(other, ended, Time::max());
           });
}

} // namespace

std::vector<Finding> Grouping::find(const Frame& frame, std::span<const Watch> watches,
                                    std::span<const ObjectId> maintained)
{
    const Site& site = frame.site();
    const bool isTrayCut = isTrayAtFault(watches);
    if (std::exchange(m_routedSite, isTrayCut ? frame.sitePtr() : nullptr) != m_routedSite)
        m_router = isTrayCut ? std::make_shared<CableRouter>(m_routedSite) : nullptr;
    Attribution attribution(frame, watches, maintained, m_router.get());
    std::vector<Tally> beneath(attribution.faults().size());
    std::vector<Root> roots = rootsOf(attribution, beneath);
    std::vector<Finding> findings;
    std::vector<Group> groups;
    for (const Cluster cluster : clustersOf(site, roots)) {
        const ObjectId place = placeOf(site, cluster);
        Finding finding = describeCluster(frame, watches, cluster, place);
        const Rule& rule = watches[cluster.front().watch].rule();
        Group group{{rule.name, frame.metrics()[rule.metric].name, finding.object},
                    cluster.front().watch,
                    site.key(place),
                    cluster.front().since(),
                    cluster.back().since()};
        const auto earlier = std::ranges::find_if(m_groups, [&](const Group& old) {
            const auto oldPlace = site.find(old.place);
            return old.watch == group.watch && old.first <= group.last && group.first <= old.last && oldPlace &&
                   site.contains(*oldPlace, place);
        });
        const auto isTaken = [&](const AlarmKey& key) { return std::ranges::count(groups, key, &Group::key) > 0; };
        if (earlier != m_groups.end() && !isTaken(earlier->key)) {
            group.key = earlier->key;
            group.place = earlier->place;
        }
        // A second group in the same place is told from the first by its first member.
        if (isTaken(group.key))
            group.key.subject += " from " + portableName(site, cluster.front().object);
        finding.key = group.key;
        findings.push_back(std::move(finding));
        groups.push_back(std::move(group));
    }
    m_absorbed.clear();
    for (const Group& old : m_groups) {
        if (std::ranges::count(groups, old.key, &Group::key) > 0)
            continue;
        if (watches[old.watch].awaits(old.place))
            groups.push_back(old);
        else if (stillStands(site, watches, old, m_lastTime))
            m_absorbed.push_back(old.key);
    }
    m_groups = std::move(groups);
    m_lastTime = frame.time();
    return findings;
}

bool Grouping::awaits(const AlarmKey& key) const
{
    return std::ranges::count(m_groups, key, &Group::key) > 0;
}

bool Grouping::wasAbsorbed(const AlarmKey& key) const
{
    return std::ranges::count(m_absorbed, key) > 0;
}

} // namespace rhodes
