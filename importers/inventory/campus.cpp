#include "importers/inventory/campus.h"

#include "importers/inventory/floor_filler.h"
#include "importers/inventory/typing.h"
#include "twin/core/text.h"
#include "twin/site/editing/edits.h"
#include "twin/site/expansion/pattern.h"

#include <fmt/format.h>

#include <deque>
#include <set>
#include <unordered_set>

namespace rhodes {
namespace {

using enum InventoryItem::Column;

/// An object on its way into the inventory.
struct Thing {
    InventoryItem item;
    Kind kind = Kind::Site;
    TextMap tags;
    std::vector<std::string> sources;
    std::vector<Thing*> contents;
    std::unordered_set<std::string> names; ///< Of its contents, in lower case.
    Standing standing;
    // Of a rack.
    const SurveyedRack* surveyed = nullptr;
    std::vector<bool> halfUnitsTaken;
    bool hasServersBelow = false; ///< Of a switch.
};

class CampusBuilder {
public:
    explicit CampusBuilder(Survey& survey) : m_survey(survey), m_typist(survey)
    {
        for (const std::string& building : survey.buildings)
            buildingAt({building});
        addRacks();
        addDevices();
        addPower();
        addCables();
    }

    Inventory finish()
    {
        measure(m_site);
        Inventory inventory;
        list(m_site, inventory.items);
        inventory.types = std::move(m_typist.types);
        return inventory;
    }

private:
    Thing& add(Thing& holder, std::string wanted, Kind kind, std::string type = {})
    {
        std::ranges::replace_if(
            wanted, [](char letter) { return barredInNames.find(letter) != std::string_view::npos; }, '-');
        std::size_t length = std::min(wanted.size(), longestName - 10);
        while (length < wanted.size() && (std::uint8_t(wanted[length]) & 0xC0U) == 0x80U) // Not within a letter.
            --length;
        wanted =
            length == 0 || wanted == "." ? std::string(kindName(kind)) : std::string(trimmed(wanted.substr(0, length)));
        std::string name = wanted;
        for (std::size_t copy = 2; !holder.names.insert(lowered(name)).second;
             copy = std::max(copy + 1, holder.names.size() / 2))
            name = fmt::format("{}-{}", wanted, copy);
        Thing& thing = m_things.emplace_back();
        thing.kind = kind;
        thing.item[Path] = (&holder == &m_site ? "" : holder.item[Path] + '/') + name;
        thing.item[Type] = std::move(type);
        return *holder.contents.emplace_back(&thing);
    }

    void describe(Thing& thing, const Asset& asset)
    {
        const auto alias = [&](InventoryItem::Column column, const std::string& text) {
            constexpr std::size_t longestAlias = 255;
            if (text.empty() || (m_aliases.insert(lowered(text)).second && text.size() <= longestAlias))
                thing.item[column] = text;
            else if (lowered(text) != lowered(thing.item[Hostname]))
                m_survey.omit("names and serial numbers that an earlier object has too, and so find only that one",
                              text);
        };
        alias(Id, asset.id);
        alias(Hostname, thing.kind == Kind::Rack ? "" : asset.name);
        alias(Serial, isRealSerial(asset.serial) ? asset.serial : "");
        thing.tags = {{"tenant", asset.tenant},
                      {"status", asset.status},
                      {"row", thing.kind == Kind::Rack ? asset.where.row : ""}};
        std::erase_if(thing.tags, [](const auto& tag) { return tag.second.empty(); });
    }

    Thing& placeIn(Thing& holder, const std::string& name, Kind kind)
    {
        Thing*& place = m_places[{&holder, lowered(name)}];
        return *(place = place ? place : &add(holder, name, kind));
    }
    Thing& buildingAt(const Whereabouts& where) { return placeIn(m_site, where.building, Kind::Building); }
    Thing& hallAt(const Whereabouts& where) { return placeIn(buildingAt(where), where.hall, Kind::Hall); }

    Thing& addRack(const SurveyedRack& rack, bool isEmpty)
    {
        const Typist::Choice type = m_typist.ofRack(rack, isEmpty);
        Thing& thing = add(hallAt(rack.where), rack.name, Kind::Rack, type.name);
        describe(thing, rack);
        thing.surveyed = &rack;
        thing.halfUnitsTaken.resize(std::size_t(2 * type.units));
        const std::string stem = rack.name.substr(0, rack.name.find_last_not_of("0123456789") + 1);
        thing.standing = {rack.name, rack.where.row.empty() ? stem : rack.where.row, type.size, rack.at,
                          float(rack.degrees.value_or(0))};
        if (!rack.at)
            thing.tags[positionTag] = "provisional";
        m_racks.emplace(lowered(rack.name), &thing);
        return thing;
    }

    void addRacks()
    {
        std::unordered_set<std::string> filled;
        for (const SurveyedDevice& device : m_survey.devices)
            filled.insert(lowered(device.where.rack));
        for (const SurveyedRack& rack : m_survey.racks)
            addRack(rack, !filled.contains(lowered(rack.name)));
    }

    /// A rack that only its devices name comes into being.
    Thing& rackAt(const Whereabouts& where)
    {
        const auto agrees = [](const std::string& own, const std::string& given) {
            return own.empty() || given.empty() || lowered(own) == lowered(given);
        };
        for (auto [rack, end] = m_racks.equal_range(lowered(where.rack)); rack != end; ++rack)
            if (const Whereabouts& own = rack->second->surveyed->where;
                agrees(own.building, where.building) && agrees(own.hall, where.hall) && agrees(own.row, where.row))
                return *rack->second;
        return addRack(m_impliedRacks.emplace_back(SurveyedRack{{.name = where.rack, .where = where}}), false);
    }

    static void occupy(Thing& rack, Thing& device, double unitsBelow, double units)
    {
        device.item[Unit] = fmt::format("{:g}", unitsBelow + 1);
        for (auto half = std::size_t(2 * unitsBelow);
             half < std::min(rack.halfUnitsTaken.size(), std::size_t(2 * (unitsBelow + units))); ++half)
            rack.halfUnitsTaken[half] = true;
    }

    static std::optional<double> freeUnitsIn(const Thing& rack, double units)
    {
        const auto& taken = rack.halfUnitsTaken;
        const auto found = std::search_n(taken.begin(), taken.end(), std::ptrdiff_t(std::ceil(2 * units)), false);
        return found == taken.end() ? std::nullopt : std::optional(double(found - taken.begin()) / 2);
    }

    Thing& rackForLoose(const Whereabouts& where, double units)
    {
        auto& [rack, count] = m_looseRacks[&hallAt(where)];
        if (!rack || !freeUnitsIn(*rack, units))
            rack = &addRack(m_impliedRacks.emplace_back(SurveyedRack{{.name = fmt::format("unracked-{}", ++count),
                                                                      .where = {where.building, where.hall},
                                                                      .units = std::max(48.0, units)}}),
                            false);
        return *rack;
    }

    void addDevice(const SurveyedDevice& device)
    {
        const Typist::Choice& type = m_typist.ofDevice(device);
        Thing& rack = device.where.rack.empty() ? rackForLoose(device.where, type.units) : rackAt(device.where);
        Thing& thing = add(rack, device.name, type.kind, type.name);
        describe(thing, device);
        m_devices.emplace(lowered(device.id), &thing);
        m_devices.emplace(lowered(device.name), &thing);
        if (!device.position || device.where.rack.empty()) {
            thing.tags[positionTag] = "provisional";
            return occupy(rack, thing, freeUnitsIn(rack, type.units).value_or(0), type.units);
        }
        const double counted = *device.position - rack.surveyed->firstUnit;
        occupy(rack, thing,
               std::clamp(rack.surveyed->countsDown ? double(rack.halfUnitsTaken.size()) / 2 - counted - type.units
                                                    : counted,
                          0.0, 1000.0),
               type.units);
    }

    void addDevices()
    {
        // Those with a position first, so that the others can have what is left.
        for (const bool hasPosition : {true, false})
            for (const SurveyedDevice& device : m_survey.devices)
                if (device.position.has_value() == hasPosition)
                    addDevice(device);
        m_devices.erase("");
    }

    Thing& addCabinet(const Whereabouts& where, const std::string& name, InventoryType type, glm::vec3 size)
    {
        type.keys.insert({{"width", metresText(size.x) + " m"},
                          {"depth", metresText(size.y) + " m"},
                          {"height", metresText(size.z) + " m"}});
        const Kind kind = type.kind;
        Thing& thing = add(hallAt(where), name, kind, m_typist.define(std::move(type)));
        thing.standing = {name, "~power", size};
        thing.tags[positionTag] = "provisional";
        return thing;
    }

    void addPower()
    {
        if (m_survey.feeds.empty() && m_survey.panels.empty() &&
            std::ranges::none_of(m_survey.cables, &SurveyedCable::isPowerCord))
            return;
        Thing& supply =
            add(m_site, "supply", Kind::Grid,
                m_typist.define(
                    {"unmodelled-supply",
                     Kind::Grid,
                     {{"title", "Supply, not modelled"}, {"width", "4 m"}, {"depth", "4 m"}, {"height", "5 m"}}}));
        supply.standing = {"~", "", {4, 4, 5}};
        std::map<std::pair<std::string, std::string>, Thing*> panels;
        const auto panelAt = [&](const std::string& name, const Whereabouts& where) -> Thing& {
            Thing*& panel = panels[{lowered(where.building), lowered(name)}];
            if (!panel)
                (panel = &addCabinet(where, name, {"power-panel", Kind::Switchgear, {{"title", "Power panel"}}},
                                     {1.2F, 0.5F, 2}))
                    ->sources = {supply.item[Path]};
            return *panel;
        };
        for (const auto& [name, where] : m_survey.panels)
            panelAt(name, where);
        for (const SurveyedFeed& feed : m_survey.feeds) {
            Thing* rack = feed.where.rack.empty() ? nullptr : &rackAt(feed.where);
            const Whereabouts& where = rack ? rack->surveyed->where : feed.where;
            // Its rating is derated already.
            InventoryType type{"power-feed",
                               Kind::Breaker,
                               {{"title", "Power feed"}, {"continuous_load", "100 %"}, {"pickup", "125 %"}}};
            if (feed.ratingW >= 1)
                type.keys["rating"] = fmt::format("{:.0f} W (reported)", *feed.ratingW);
            const std::string panel = panelAt(feed.panel, where).item[Path];
            Thing& breaker = addCabinet(where, feed.name, std::move(type), {0.3F, 0.3F, 1.2F});
            breaker.sources = {panel};
            const std::string source = breaker.item[Path] + std::string(feed.isStandby ? standbyMark : "");
            if (rack)
                rack->sources.push_back(source);
            for (const std::string& device : feed.devices)
                if (const auto plugged = m_devices.find(lowered(device)); plugged != m_devices.end())
                    plugged->second->sources.push_back(source);
        }
        for (const auto& [name, rack] : m_racks)
            if (rack->sources.empty()) {
                rack->sources = {supply.item[Path]};
                m_survey.omit("racks without a power feed, whose supply is not modelled", rack->item[Path]);
            }
    }

    void addCables()
    {
        std::vector<std::pair<const SurveyedCable*, std::array<Thing*, 2>>> joins;
        for (const SurveyedCable& cable : m_survey.cables) {
            const auto from = m_devices.find(lowered(cable.devices[0]));
            const auto to = m_devices.find(lowered(cable.devices[1]));
            const auto takesLinks = [](const Thing* thing) {
                return thing->kind == Kind::Server || thing->kind == Kind::Switch;
            };
            if (from == m_devices.end() || to == m_devices.end())
                m_survey.omit("cables to a device that was not imported", cable.origin);
            else if (from->second == to->second ||
                     (cable.isPowerCord ? from->second->kind < Kind::Grid || to->second->kind == from->second->kind
                                        : !takesLinks(from->second) || !takesLinks(to->second)))
                m_survey.omit("cables between devices that the model does not join", cable.origin);
            else if (cable.isPowerCord)
                to->second->sources.push_back(from->second->item[Path]);
            else
                joins.push_back({&cable, {from->second, to->second}});
        }
        for (const auto& [cable, ends] : joins)
            for (const std::size_t side : {0U, 1U})
                ends[side]->hasServersBelow |= ends[1 - side]->kind == Kind::Server;
        std::set<std::pair<const Thing*, std::string>> ports;
        for (const auto& [cable, ends] : joins) {
            // A link belongs to its lower end: a server, or else a switch that has servers on it.
            const auto tier = [](const Thing* thing) {
                return std::pair(thing->kind != Kind::Server, !thing->hasServersBelow);
            };
            const std::size_t near =
                std::pair(tier(ends[1]), ends[1]->item[Path]) < std::pair(tier(ends[0]), ends[0]->item[Path]) ? 1 : 0;
            if (!cable->ports[near].empty() &&
                !ports
                     .emplace(ends[near],
                              cable->ports[near] + ' ' + ends[1 - near]->item[Path] + ' ' + cable->ports[1 - near])
                     .second)
                continue;
            InventoryType type{"cable", Kind::Link, {{"title", "Cable"}}};
            if (cable->gigabits >= 0.01)
                type.keys["speed"] = fmt::format("{:g} Gb/s (reported)", *cable->gigabits);
            if (cable->metres > 0)
                type.keys["length"] = fmt::format("{:.3g} m (reported)", *cable->metres);
            add(*ends[near], cable->ports[near], Kind::Link, m_typist.define(std::move(type))).item[To] =
                ends[1 - near]->item[Path];
        }
    }

    /// Sizes each place round its contents, and gives those their coordinates.
    void measure(Thing& place)
    {
        std::vector<Standing*> standings;
        for (Thing* thing : place.contents) {
            if (isPlace(thing->kind))
                measure(*thing);
            standings.push_back(&thing->standing);
        }
        const glm::vec3 size = fillFloor(place.kind, standings);
        for (Thing* thing : place.contents) {
            thing->item[X] = metresText(thing->standing.at->x);
            thing->item[Y] = metresText(thing->standing.at->y);
            thing->item[Turn] = thing->standing.degrees == 0 ? "" : fmt::format("{:g}", thing->standing.degrees);
        }
        place.standing = {place.item[Path], "", size};
        if (&place == &m_site)
            return;
        // An inventory says nothing of cooling, and what a planner adds later must not make these seem to lack it.
        place.item[Type] = m_typist.define({fmt::format("imported-{}", kindName(place.kind)),
                                            place.kind,
                                            {{"title", place.kind == Kind::Hall ? "Hall" : "Building"},
                                             {"cooled", "elsewhere"},
                                             {"width", metresText(size.x) + " m"},
                                             {"depth", metresText(size.y) + " m"},
                                             {"height", metresText(size.z) + " m"}}});
    }

    static void list(Thing& holder, std::vector<InventoryItem>& items)
    {
        for (Thing* thing : holder.contents) {
            thing->item[Tags] = joinedMap(thing->tags);
            thing->item[Power] = joinedList(thing->sources);
            items.push_back(std::move(thing->item));
            list(*thing, items);
        }
    }

    Survey& m_survey;
    Typist m_typist;
    Thing m_site;
    std::deque<Thing> m_things;
    std::deque<SurveyedRack> m_impliedRacks;
    std::map<std::pair<Thing*, std::string>, Thing*> m_places;
    std::multimap<std::string, Thing*> m_racks;
    std::map<Thing*, std::pair<Thing*, int>> m_looseRacks;
    std::unordered_map<std::string, Thing*> m_devices;
    std::unordered_set<std::string> m_aliases;
};

} // namespace

Inventory layOutSurvey(Survey& survey)
{
    return CampusBuilder(survey).finish();
}

} // namespace rhodes
