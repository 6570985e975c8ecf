#include "twin/core/text.h"
#include "twin/site/expansion/layout.h"
#include "twin/site/fit/rules.h"
#include "twin/site/route.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

namespace rhodes::fit {
namespace {

constexpr double gravity = 9.80665;

/// One figure of every object, looked up once for each slot. It is 0 where the type has none.
class FigureTable {
public:
    FigureTable(const Site& site, std::string_view key) : m_site(site)
    {
        std::vector<double> byType;
        for (const EquipmentType& type : site.data().types)
            byType.push_back(type.findNumber(key).value_or(0));
        for (const Slot& slot : site.data().slots)
            m_bySlot.push_back(byType[slot.type]);
    }
    double operator[](ObjectId object) const { return m_bySlot[m_site.slotIndex(object)]; }

private:
    const Site& m_site;
    std::vector<double> m_bySlot;
};

double metresOf(const Polyline& line)
{
    double metres = 0;
    for (std::size_t point = 1; point < line.size(); ++point)
        metres += glm::distance(line[point - 1], line[point]);
    return metres;
}

} // namespace

void checkRacks(const Site& site, Violations& found)
{
    const FigureTable massKg(site, "mass");
    const FigureTable units(site, "units");
    for (const ObjectId rack : site.objects(Kind::Rack)) {
        double mountedKg = 0;
        double topUnit = 0;
        for (const ObjectId mounted : site.children(rack)) {
            mountedKg += massKg[mounted];
            if (const Box& box = site.slot(mounted).box; site.kind(mounted) != Kind::Door)
                topUnit = std::max<double>(
                    topUnit, std::ceil((box.base.z + box.size.z - rackPlinthMetres) / rackUnitMetres - 0.1F));
        }
        if (units[rack] > 0 && topUnit > units[rack])
            found.push_back({rack, "rack-space",
                             fmt::format("is filled to U{}, and has {} units", topUnit, units[rack]), topUnit,
                             units[rack], "U"});

        // The floor spreads a rack's weight over half of the aisle on either side.
        const glm::vec3 size = site.slot(rack).box.size;
        const double squareMetres = size.x * (size.y + roomFigure(site, rack, "aisle_width"));
        const double loadKpa = std::max(massKg[rack], mountedKg) * gravity / squareMetres / 1000;
        if (const double limitKpa = roomFigure(site, rack, "floor_load"); loadKpa > limitKpa)
            found.push_back({rack, "floor-load",
                             fmt::format("loads the floor with {}, and it bears {}", inWords(loadKpa, "kPa"),
                                         inWords(limitKpa, "kPa")),
                             loadKpa, limitKpa, "kPa"});
    }
}

void checkPorts(const Site& site, Violations& found)
{
    const FigureTable lanes(site, "lanes");
    const FigureTable ports(site, "ports");
    for (const ObjectId device : site.objects(Kind::Switch)) {
        double cables = 0;
        for (const ObjectId link : site.linksInto(device))
            cables += lanes[link];
        for (const ObjectId link : site.children(device))
            cables += site.farEnd(link) ? lanes[link] : 0;
        if (ports[device] > 0 && cables > ports[device])
            found.push_back({device, "ports",
                             fmt::format("takes {}, and has {}", counted(std::llround(cables), "cable", "cables"),
                                         counted(std::llround(ports[device]), "port", "ports")),
                             cables, ports[device], ""});
    }
}

void checkReach(const SitePtr& site, Violations& found)
{
    // Cables between one pair of racks differ only by their drops, so most need no route of their own.
    constexpr double dropsMetres = 8;
    const FigureTable reachMetres(*site, "reach");
    const FigureTable statedMetres(*site, "length");
    CableRouter router(site);
    std::unordered_map<std::uint32_t, double> metresByFarRack;
    ObjectId nearRack = rootObject;
    const auto rackOf = [&](ObjectId end) {
        return site->kind(site->parent(end)) == Kind::Rack ? site->parent(end) : end;
    };
    for (const ObjectId link : site->objects(Kind::Link)) {
        const double limit = reachMetres[link];
        const auto farEnd = limit > 0 ? site->farEnd(link) : std::nullopt;
        if (!farEnd)
            continue;
        double metres = statedMetres[link];
        if (metres == 0) {
            if (const ObjectId rack = rackOf(site->parent(link)); std::exchange(nearRack, rack) != rack)
                metresByFarRack.clear();
            const auto [known, isNew] = metresByFarRack.try_emplace(rackOf(*farEnd).index);
            if (!isNew && known->second + dropsMetres < limit)
                continue;
            metres = known->second = metresOf(router.route(link));
        }
        if (metres > limit)
            found.push_back({link, "reach",
                             fmt::format("runs {} to {}, and reaches {}", inWords(metres, "m"), site->path(*farEnd),
                                         inWords(limit, "m")),
                             metres, limit, "m"});
    }
}

} // namespace rhodes::fit
