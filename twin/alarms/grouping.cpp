#include "twin/alarms/grouping.h"

#include "twin/causes/blame.h"
#include "twin/core/text.h"
#include "twin/site/route.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace rhodes {
namespace {

struct Member {
    std::uint32_t watch = 0;
    ObjectId object;
    const Condition* condition = nullptr;

    Time since() const { return condition->since; }
    bool hasEnded() const { return condition->until != Time::max(); }
};

/// How many conditions of each watch.
using Tally = std::map<std::uint32_t, std::uint32_t>;

struct Root : Member {
    const Tally* beneath = nullptr;
    bool isMaintained = false;
};

/// Works out which conditions follow from others.
class Attribution {
public:
    Attribution(const Frame& frame, std::span<const Watch> watches, std::span<const ObjectId> maintained,
                CableRouter* router)
        : m_site(frame.site()), m_watches(watches), m_maintained(maintained), m_faults(gatherFaults()),
          m_blame(
              m_site, m_faults, [&frame](ObjectId reserve) { return isSupplying(frame, reserve); }, router),
          m_rootOf(m_faults.size()), m_beneath(m_faults.size())
    {
    }

    /// The conditions that follow from no other. They point into this object.
    std::vector<Root> roots()
    {
        std::vector<Root> found;
        forEachRaised([&](const Member& member) {
            const auto own = faultOn(member.object);
            const bool isFault = own && m_members[*own].condition == member.condition;
            const auto cause = isFault ? own : causeOf(member);
            const auto root = cause ? std::optional(rootOf(*cause)) : std::nullopt;
            if (root && m_members[*root].condition != member.condition)
                ++m_beneath[*root][member.watch];
            else
                found.push_back({member, root ? &m_beneath[*root] : nullptr, isMaintained(member.object)});
        });
        for (std::size_t fault = 0; fault < m_members.size(); ++fault) {
            if (m_members[fault].hasEnded() && !m_beneath[fault].empty())
                found.push_back({m_members[fault], &m_beneath[fault], isMaintained(m_members[fault].object)});
        }
        return found;
    }

private:
    const Rule& ruleOf(const Member& member) const { return m_watches[member.watch].rule(); }

    Member memberOf(std::uint32_t watch, const Condition& condition) const
    {
        return {watch, m_site.objects(m_watches[watch].rule().kind)[condition.index], &condition};
    }

    void forEachRaised(const std::function<void(const Member&)>& visit) const
    {
        for (std::uint32_t watch = 0; watch < m_watches.size(); ++watch) {
            for (const Condition& condition : m_watches[watch].conditions()) {
                if (condition.isRaised)
                    visit(memberOf(watch, condition));
            }
        }
    }

    /// For each object, the worst that stands, or else the last that ended.
    std::vector<Fault> gatherFaults()
    {
        forEachRaised([&](const Member& member) {
            if (ruleOf(member).effect != Effect::None)
                m_members.push_back(member);
        });
        for (std::uint32_t watch = 0; watch < m_watches.size(); ++watch) {
            for (const Condition& ended : m_watches[watch].ended())
                m_members.push_back(memberOf(watch, ended));
        }
        std::ranges::sort(m_members, {}, [&](const Member& member) {
            return std::tuple(member.object, Time::max() - member.condition->until, -int(ruleOf(member).effect),
                              member.watch);
        });
        std::vector<Fault> faults;
        for (const Member& member : m_members) {
            if (faults.empty() || faults.back().object != member.object)
                faults.push_back(
                    {member.object, ruleOf(member).effect == Effect::Stops, member.since(), member.condition->until});
            else if (member.condition->until >= faults.back().since)
                faults.back().ailingSince = std::min(faults.back().ailingSince, member.since());
        }
        m_members.erase(std::ranges::unique(m_members, {}, &Member::object).begin(), m_members.end());
        return faults;
    }

    Blame::FaultIndex faultOn(ObjectId object) const
    {
        const auto found = std::ranges::lower_bound(m_members, object, {}, &Member::object);
        if (found == m_members.end() || found->object != object)
            return {};
        return std::uint32_t(found - m_members.begin());
    }

    bool isMaintained(ObjectId object) const
    {
        return std::ranges::any_of(m_maintained, [&](ObjectId place) { return m_site.contains(place, object); });
    }

    Blame::FaultIndex causeOf(const Member& member)
    {
        const Rule& rule = ruleOf(member);
        // Work on a feed is expected to cost redundancy and links, but not the racks behind it.
        const bool mustShow =
            rule.priority <= Priority::High && rule.test != Rule::Test::Redundancy && !isMaintained(member.object);
        const auto fits = [&](Blame::FaultIndex fault, bool byStrain) {
            return fault && m_members[*fault].condition != member.condition &&
                   m_faults[*fault].couldCause(member.since(), byStrain) &&
                   !(mustShow && isMaintained(m_members[rootOf(*fault)].object));
        };
        if (const auto fault = m_blame.cutOffBy(member.object); fits(fault, false))
            return fault;
        // An object has one alarm, for the worst that is wrong with it.
        if (const auto own = faultOn(member.object);
            own && m_members[*own].condition != member.condition && member.since() <= m_faults[*own].until)
            return own;
        // What strains a whole hall would not pick on one GPU.
        constexpr std::size_t fewestFromAfar = 4;
        const bool isLone = rule.kind == Kind::Gpu && m_watches[member.watch].conditions().size() < fewestFromAfar;
        const ObjectId reach = isLone ? m_site.enclosing(member.object, Kind::Rack).value_or(rootObject) : rootObject;
        for (const Reliance way : rule.follows) {
            const auto fault = m_blame.strainedBy(member.object, way);
            if (fits(fault, true) && m_site.contains(reach, m_faults[*fault].object))
                return fault;
        }
        return {};
    }

    std::uint32_t rootOf(std::uint32_t fault)
    {
        if (!m_rootOf[fault]) {
            m_rootOf[fault] = fault; // Which ends a ring of causes.
            if (const auto cause = causeOf(m_members[fault]))
                m_rootOf[fault] = rootOf(*cause);
        }
        return *m_rootOf[fault];
    }

    const Site& m_site;
    std::span<const Watch> m_watches;
    std::span<const ObjectId> m_maintained;
    std::vector<Member> m_members; ///< Of each fault, in order of object.
    std::vector<Fault> m_faults;
    Blame m_blame;
    std::vector<Blame::FaultIndex> m_rootOf;
    std::vector<Tally> m_beneath;
};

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
    if (cluster.size() < 3 || !(isLink || (isMost && !site.enclosing(place, Kind::Rack))))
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
    const bool isTrayCut = std::ranges::any_of(watches, [](const Watch& watch) {
        return watch.rule().kind == Kind::Tray && !(watch.conditions().empty() && watch.ended().empty());
    });
    if (std::exchange(m_routedSite, isTrayCut ? frame.sitePtr() : nullptr) != m_routedSite)
        m_router = isTrayCut ? std::make_shared<CableRouter>(m_routedSite) : nullptr;
    Attribution attribution(frame, watches, maintained, m_router.get());
    std::vector<Root> roots = attribution.roots();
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
