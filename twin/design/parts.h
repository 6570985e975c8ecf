#pragma once

#include "twin/design/design.h"
#include "twin/site/equipment_type.h"

#include <array>

namespace rhodes::design {

enum class Redundancy : std::uint8_t { None, OneSpare, Doubled };

/// A rack of GPUs, without its links to the fabric.
struct RackPart {
    std::string type;
    bool isWhole = false; ///< It comes with its accelerators, and needs a CDU beside it.
    bool isLiquid = false;
    int servers = 0;
    int gpus = 0;
    int workingGpus = 0;
    double otherW = 0;     ///< The peak input of all but its GPUs.
    double efficiency = 1; ///< Of the supplies before its GPUs.
};

/// Cooling plant of one kind, by the name of its entry in the yard.
struct PlantPart {
    std::string entry;
    EquipmentType type;
};

/// The catalogue types that a brief's choices stand for.
struct Parts {
    explicit Parts(const SiteBrief& brief);

    Redundancy redundancy = Redundancy::None;
    EquipmentType gpu;
    RackPart rack;
    double storageRackW = 0;
    std::string plantYard;
    std::vector<PlantPart> plant;
    double coolingOverhead = 0;
    EquipmentType leaf; ///< Also the spine.
    EquipmentType core;
    std::array<EquipmentType, 3> links; ///< Up from a server, a leaf and a spine.
    std::optional<EquipmentType> generator;
    EquipmentType battery;
    std::string description; ///< The titles of the choices.
};

} // namespace rhodes::design
