#include "twin/causes/dependencies.h"

#include <algorithm>
#include <set>

namespace rhodes {
namespace {

bool isOneOf(Kind kind, std::initializer_list<Kind> kinds)
{
    return std::ranges::find(kinds, kind) != kinds.end();
}

std::vector<ObjectId> sourcesOf(std::span<const Feed> feeds)
{
    std::vector<ObjectId> sources;
    sources.reserve(feeds.size());
    for (const Feed& feed : feeds)
        sources.push_back(feed.from);
    return sources;
}

std::vector<ObjectId> partsOf(const Site& site, ObjectId object, Kind kind)
{
    const auto parts = site.under(object, kind).slice(site.objects(kind));
    return {parts.begin(), parts.end()};
}

std::vector<ObjectId> powerOf(const Site& site, ObjectId object)
{
    const bool isLoad = isOneOf(site.kind(object), {Kind::Rack, Kind::Server, Kind::Switch, Kind::Cdu, Kind::Pump,
                                                    Kind::Door, Kind::Loop, Kind::Chiller, Kind::Cooler, Kind::Tower});
    return sourcesOf(isLoad ? site.suppliers(site.power(), object) : site.power().into(object));
}

std::vector<ObjectId> coolantOf(const Site& site, ObjectId object)
{
    const auto own = site.coolant().into(object);
    if (!own.empty() || !isOneOf(site.kind(object), {Kind::Rack, Kind::Server, Kind::Switch}))
        return sourcesOf(own);
    if (const auto rack = site.enclosing(object, Kind::Rack); rack && site.coolant().into(*rack).empty()) {
        if (auto doors = partsOf(site, *rack, Kind::Door); !doors.empty())
            return doors;
    }
    return sourcesOf(site.suppliers(site.coolant(), object));
}

/// The nearest first.
std::vector<ObjectId> upstreamOf(const Site& site, ObjectId object, std::span<const Reliance> ways)
{
    std::vector<ObjectId> found;
    std::set<ObjectId> seen;
    const auto visit = [&](ObjectId from, std::span<const Reliance> reliances) {
        for (const Reliance reliance : reliances) {
            for (const ObjectId next : dependenciesOf(site, from, reliance)) {
                if (!isReserve(site.kind(next)) && seen.insert(next).second)
                    found.push_back(next);
            }
        }
    };
    visit(object, ways);
    for (const ObjectId host : dependenciesOf(site, object, Reliance::Host))
        visit(host, ways);
    for (std::size_t next = 0; next < found.size(); ++next) // NOLINT(modernize-loop-convert): it grows meanwhile
        visit(found[next], std::array{Reliance::Power, Reliance::Coolant, Reliance::Pumps});
    return found;
}

} // namespace

std::vector<ObjectId> dependenciesOf(const Site& site, ObjectId object, Reliance reliance)
{
    const Kind kind = site.kind(object);
    switch (reliance) {
    case Reliance::Host:
        return isOneOf(kind, {Kind::Gpu, Kind::Link}) ? std::vector{site.parent(object)} : std::vector<ObjectId>();
    case Reliance::Power:
        return powerOf(site, object);
    case Reliance::Coolant:
        return coolantOf(site, object);
    case Reliance::Pumps:
        return isOneOf(kind, {Kind::Cdu, Kind::Loop}) ? partsOf(site, object, Kind::Pump) : std::vector<ObjectId>();
    case Reliance::Fabric:
        if (const auto end = site.farEnd(object))
            return {*end};
        if (isOneOf(kind, {Kind::Server, Kind::Switch}))
            return partsOf(site, object, Kind::Link);
    }
    return {};
}

bool isReserve(Kind kind)
{
    return isOneOf(kind, {Kind::Battery, Kind::Generator, Kind::Solar, Kind::Wind, Kind::Tank});
}

std::optional<ObjectId> sharedDependency(const Site& site, std::span<const ObjectId> objects,
                                         std::span<const Reliance> ways)
{
    constexpr std::size_t mostSampled = 32;
    const std::size_t sampled = std::min(objects.size(), mostSampled);
    if (sampled < 2)
        return {};
    std::vector<ObjectId> shared = upstreamOf(site, objects.front(), ways);
    for (std::size_t sample = 1; sample < sampled && !shared.empty(); ++sample) {
        auto other = upstreamOf(site, objects[sample * (objects.size() - 1) / (sampled - 1)], ways);
        std::ranges::sort(other);
        std::erase_if(shared, [&](ObjectId candidate) { return !std::ranges::binary_search(other, candidate); });
    }
    return shared.empty() ? std::nullopt : std::optional(shared.front());
}

} // namespace rhodes
