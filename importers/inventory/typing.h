#pragma once

#include "importers/inventory/survey.h"
#include "twin/site/editing/inventory.h"

#include <glm/vec3.hpp>

namespace rhodes {

/// Finds each surveyed thing a type: the catalogue's where its model names one, and otherwise a new one.
class Typist {
public:
    struct Choice {
        std::string name;
        Kind kind = Kind::Server;
        glm::vec3 size{0};
        double units = 1;
    };

    explicit Typist(Survey& survey);

    const Choice& ofDevice(const SurveyedDevice& device);
    /// Only an empty rack can be one of the catalogue's, which come filled.
    Choice ofRack(const SurveyedRack& rack, bool isEmpty);
    /// Its name, which gains a number where another type has that name.
    std::string define(InventoryType type);

    std::vector<InventoryType> types;

private:
    const EquipmentType* listed(const std::string& model, std::span<const Kind> kinds) const;
    Choice choose(const SurveyedDevice& device);

    Survey& m_survey;
    std::vector<EquipmentType> m_catalogue;
    std::map<InventoryType, std::string> m_defined;
    std::map<std::string, int> m_uses;
    std::map<std::string, Choice> m_choices;
};

} // namespace rhodes
