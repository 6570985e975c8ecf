#include "twin/design/parts.h"

#include "twin/core/text.h"
#include "twin/core/yaml.h"
#include "twin/site/site_file.h"

#include <fmt/format.h>

#include <algorithm>

namespace rhodes {
namespace {

constexpr ObjectId onlyObject{1};

const Yaml& designs()
{
    static const Yaml file = Yaml::load(builtinFile("designs.yaml"));
    return file;
}

SitePtr siteOfOne(const std::string& type)
{
    return parseSite(fmt::format("contains: [{{type: {}}}]", type));
}

EquipmentType typeNamed(const std::string& name)
{
    return siteOfOne(name)->type(onlyObject);
}

DesignChoice chosen(std::string_view field, const std::string& name)
{
    std::vector<std::string> names;
    for (const DesignChoice& choice : designChoices(field))
        if (name.empty() || lowered(names.emplace_back(choice.name)) == lowered(trimmed(name)))
            return choice;
    throw Error(unknownName(field, name, names));
}

design::RackPart measuredRack(const std::string& type)
{
    const SitePtr site = siteOfOne(type);
    design::RackPart rack{.type = type, .servers = int(site->count(Kind::Server)), .gpus = int(site->count(Kind::Gpu))};
    rack.workingGpus = int(site->type(onlyObject).findNumber("working_gpus").value_or(rack.gpus));
    rack.isLiquid = site->count(Kind::Cdu) > 0;
    for (const auto& [kind, key] : {std::pair{Kind::Switch, "typical_power"}, {Kind::Server, "peak_power"}})
        for (const ObjectId device : site->objects(kind)) {
            rack.efficiency = site->type(device).number("supply_efficiency");
            rack.otherW += site->type(device).number(key) / rack.efficiency;
        }
    return rack;
}

bool airCanCool(const EquipmentType& gpu)
{
    constexpr double hottestInletC = 32;
    return hottestInletC + gpu.number("tdp") * gpu.number("air_resistance") < gpu.number("slowdown_temperature");
}

} // namespace

std::vector<DesignChoice> designChoices(std::string_view field)
{
    if (field == "redundancy")
        return {{"N+1", "N+1"}, {"N", "N"}, {"2N", "2N"}};
    std::vector<DesignChoice> choices;
    const Yaml options =
        field == "accelerator" ? Yaml::load(builtinFile("catalogue/accelerators.yaml")) : designs().at(field);
    for (const Yaml& option : options.entries())
        choices.push_back({option.key(), option.at("title").text()});
    return choices;
}

design::Parts::Parts(const SiteBrief& brief)
{
    if (brief.accelerator.empty())
        throw Error("a new site needs an accelerator");
    gpu = typeNamed(chosen("accelerator", brief.accelerator).name);
    const std::string spare = chosen("redundancy", brief.redundancy).name;
    redundancy = spare == "N" ? Redundancy::None : spare == "2N" ? Redundancy::Doubled : Redundancy::OneSpare;

    const Yaml& cooling = designs().at("cooling").at(chosen("cooling", brief.cooling).name);
    rack = measuredRack(cooling.at("rack").text());
    const Yaml* wholeRack = designs().at("racks").find(gpu.name);
    if (!rack.isLiquid && (wholeRack || !airCanCool(gpu)))
        throw Error(fmt::format(R"(the {} runs too hot for air; choose the cooling "{}")", gpu.title,
                                designChoices("cooling").front().name));
    if (wholeRack) {
        rack = measuredRack(wholeRack->text());
        rack.isWhole = rack.isLiquid = true;
    }
    storageRackW = measuredRack("storage-rack").otherW;
    plantYard = cooling.at("plant").text();
    coolingOverhead = cooling.at("overhead").quantity("");
    for (const Yaml& unit : cooling.at("units").entries())
        plant.push_back({unit.key(), typeNamed(unit.text())});

    const Yaml& fabric = designs().at("fabric").at(chosen("fabric", brief.fabric).name);
    leaf = typeNamed(fabric.at("switch").text());
    core = typeNamed(fabric.at("core").text());
    std::ranges::transform(fabric.at("links").items(), links.begin(), typeNamed, &Yaml::text);

    if (const Yaml* type = designs().at("generators").at(chosen("generators", brief.generators).name).find("type"))
        generator = typeNamed(type->text());
    battery = typeNamed(designs().at("battery").text());
    description =
        fmt::format("{}. {}. {} power and cooling.", cooling.at("title").text(), fabric.at("title").text(), spare);
}

} // namespace rhodes
