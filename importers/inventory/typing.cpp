#include "importers/inventory/typing.h"

#include "twin/site/expansion/layout.h"
#include "twin/site/site_file.h"

#include <fmt/format.h>

namespace rhodes {
namespace {

bool mentions(const std::string& slug, std::initializer_list<const char*> words)
{
    return std::ranges::any_of(words, [&](const char* word) {
        return ('-' + slug + '-').find(fmt::format("-{}-", word)) != std::string::npos;
    });
}

Kind kindBy(const std::string& slug, bool hasOutlets)
{
    if (mentions(slug, {"ups"}))
        return Kind::Ups;
    if (mentions(slug, {"pdu"}) || hasOutlets)
        return Kind::Pdu;
    if (mentions(slug, {"cdu"}))
        return Kind::Cdu;
    return mentions(slug, {"switch", "router", "leaf", "spine", "tor", "firewall", "patch"}) ? Kind::Switch
                                                                                             : Kind::Server;
}

glm::vec3 statedSizeOf(const EquipmentType& type)
{
    return {type.findNumber("width").value_or(0), type.findNumber("depth").value_or(0),
            type.findNumber("height").value_or(0)};
}

} // namespace

Typist::Typist(Survey& survey) : m_survey(survey), m_catalogue(catalogueOf())
{
    for (const EquipmentType& type : m_catalogue)
        m_uses[type.name] = 1;
}

const EquipmentType* Typist::listed(const std::string& model, std::span<const Kind> kinds) const
{
    const std::string slug = slugOf(model);
    const EquipmentType* best = nullptr;
    for (const EquipmentType& type : m_catalogue)
        if (std::ranges::count(kinds, type.kind) > 0 && type.name != kindName(type.kind) &&
            (mentions(slug, {type.name.c_str()}) || slug == 'm' + type.name) &&
            (!best || type.name.size() > best->name.size()))
            best = &type;
    return best;
}

std::string Typist::define(InventoryType type)
{
    const auto [entry, isNew] = m_defined.try_emplace(type, type.name);
    while (isNew && m_uses[entry->second]++ > 0)
        entry->second = fmt::format("{}-{}", type.name, m_uses[type.name]++);
    if (isNew)
        types.emplace_back(std::move(type)).name = entry->second;
    return entry->second;
}

const Typist::Choice& Typist::ofDevice(const SurveyedDevice& device)
{
    const std::string likeness = fmt::format("{}|{}|{}|{}|{}|{}", device.model, device.role, device.units.value_or(-1),
                                             device.watts.value_or(-1), device.gpus.value_or(-1), device.gpuType);
    const auto known = m_choices.find(likeness);
    return known != m_choices.end() ? known->second : m_choices[likeness] = choose(device);
}

Typist::Choice Typist::choose(const SurveyedDevice& device)
{
    using enum Kind;
    if (const EquipmentType* type = device.gpus ? nullptr : listed(device.model, std::array{Server, Switch, Cdu}))
        return {type->name, type->kind, {}, std::max(1.0, std::ceil(statedSizeOf(*type).z / rackUnitMetres - 0.1))};
    const auto known = m_survey.models.find(slugOf(device.model));
    const SurveyedModel model = known == m_survey.models.end() ? SurveyedModel{device.model} : known->second;
    const std::string words = slugOf(device.role + ' ' + device.model);
    const Kind kind =
        device.gpus > 0 ? Server : kindBy(device.role.empty() ? words : slugOf(device.role), model.hasOutlets);
    constexpr double tallestUnits = 100;
    const double units =
        std::clamp(device.units.value_or(model.units.value_or(device.gpus > 0 ? 4 : 1)), 0.5, tallestUnits);
    InventoryType type{slugOf(model.title).empty() ? fmt::format("imported-{}", kindName(kind)) : slugOf(model.title),
                       kind,
                       {{"height", fmt::format("{:g} U", units)}}};
    if (!model.title.empty())
        type.keys["title"] = model.title;
    if (model.massKg)
        type.keys["mass"] = fmt::format("{:g} kg (reported)", *model.massKg);

    double gpusW = 0;
    if (const EquipmentType* gpu = listed(device.gpuType, std::array{Gpu}); device.gpus > 0) {
        if (!gpu)
            m_survey.omit("GPU types that the catalogue lacks, for which a plain GPU stands in",
                          device.gpuType.empty() ? device.origin : device.gpuType);
        constexpr double mostGpus = 1024;
        type.parts.emplace_back(std::uint32_t(std::clamp(*device.gpus, 1.0, mostGpus)), gpu ? gpu->name : "gpu");
        gpusW = *device.gpus * (gpu ? *gpu : EquipmentType{.kind = Gpu}).number("tdp");
    }
    const auto watts = mentions(words, {"patch"}) ? 0 : device.watts ? device.watts : model.watts;
    if (watts && kind == Switch)
        type.keys["typical_power"] = fmt::format("{:g} W", *watts);
    if (watts && kind == Server) {
        const double hostW = std::max(0.0, *watts - gpusW);
        type.keys.insert({{"nameplate", fmt::format("{:g} W (reported)", *watts)},
                          {"peak_power", fmt::format("{:g} W", hostW)},
                          {"idle_power", fmt::format("{:g} W", hostW / 2)}});
    }
    if (!watts && kind <= Switch)
        m_survey.omit("models of unknown power, which draw what a plain server or switch does", type.name);
    return {define(std::move(type)), kind, {}, units};
}

Typist::Choice Typist::ofRack(const SurveyedRack& rack, bool isEmpty)
{
    if (const EquipmentType* type = isEmpty ? listed(rack.model, std::array{Kind::Rack}) : nullptr)
        return {type->name, Kind::Rack, standingSize(Kind::Rack, statedSizeOf(*type))};
    const double units = std::clamp(std::round(rack.units.value_or(48)), 1.0, 100.0);
    const glm::vec3 size = standingSize(
        Kind::Rack, {rack.widthMetres.value_or(0), rack.depthMetres.value_or(0), units * rackUnitMetres + 0.12});
    InventoryType type{fmt::format("rack-{:g}u", units),
                       Kind::Rack,
                       {{"title", rack.model.empty() ? fmt::format("{:g}U rack", units) : rack.model},
                        {"units", fmt::format("{:g}", units)},
                        {"width", metresText(size.x) + " m"},
                        {"depth", metresText(size.y) + " m"},
                        {"height", metresText(size.z) + " m"}}};
    if (rack.ratingW > 0)
        type.keys["rating"] = fmt::format("{:g} W (reported)", *rack.ratingW);
    return {define(std::move(type)), Kind::Rack, size, units};
}

} // namespace rhodes
