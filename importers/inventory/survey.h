#pragma once

#include "twin/site/kind.h"

#include <glm/vec2.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rhodes {

/// Where a source says that something is. Any part may be empty.
struct Whereabouts {
    std::string building;
    std::string hall;
    std::string row;
    std::string rack;
};

/// What racks and devices have in common. Whatever the source does not say is empty.
struct Asset {
    std::string origin; ///< For messages: "devices.csv:12".
    std::string name;
    std::string id;
    std::string serial;
    std::string model;
    std::string tenant;
    std::string status;
    Whereabouts where;
    std::optional<double> units; ///< Its height.
};

struct SurveyedRack : Asset {
    std::optional<glm::vec2> at; ///< Its middle, in metres from its hall's south-west corner.
    std::optional<double> degrees;
    std::optional<double> widthMetres;
    std::optional<double> depthMetres;
    std::optional<double> ratingW;
    double firstUnit = 1;
    bool countsDown = false;
};

struct SurveyedDevice : Asset {
    std::string role;
    std::optional<double> position; ///< The lowest-numbered unit that it takes.
    std::optional<double> watts;
    std::optional<double> gpus;
    std::string gpuType;
};

struct SurveyedModel {
    std::string title;
    std::optional<double> units;
    std::optional<double> massKg;
    std::optional<double> watts;
    bool hasOutlets = false;
};

/// A device is named by its id or else its name.
struct SurveyedCable {
    std::string origin;
    std::array<std::string, 2> devices;
    std::array<std::string, 2> ports;
    std::optional<double> metres;
    std::optional<double> gigabits;
    bool isPowerCord = false; ///< The first device then feeds the second.
};

struct SurveyedFeed {
    std::string name;
    std::string panel;
    Whereabouts where;
    std::optional<double> ratingW;
    bool isStandby = false;
    std::vector<std::string> devices; ///< Those that are plugged straight into it.
};

/// What one source, or several merged, say of a site.
struct Survey {
    std::vector<std::string> buildings; ///< Those that are named even if nothing is in them.
    std::vector<SurveyedRack> racks;
    std::vector<SurveyedDevice> devices;
    std::map<std::string, SurveyedModel> models; ///< By `slugOf` their names, so one may be there twice.
    std::vector<SurveyedCable> cables;
    std::vector<std::pair<std::string, Whereabouts>> panels;
    std::vector<SurveyedFeed> feeds;

    /// How many of what could not be used, with the first few of them.
    struct Omission {
        std::size_t count = 0;
        std::vector<std::string> examples;
    };
    std::map<std::string, Omission> omissions;
    std::vector<std::string> conflicts;

    void omit(const std::string& what, const std::string& example = {}, std::size_t count = 1);
    /// Takes another source in. Racks match by name, and devices by serial or else name; where the two disagree,
    /// the earlier holds and the conflict is listed.
    void merge(Survey other);
    /// Keeps only what is in those buildings. Throws Error for one that it does not have.
    void narrowTo(const std::vector<std::string>& wanted);
};

/// "NVIDIA DGX H100" as "nvidia-dgx-h100".
std::string slugOf(std::string_view name);
/// Not empty, and none of the words that makers leave in place of a serial number.
bool isRealSerial(const std::string& serial);
/// What a feed may carry without a break, in VA.
double feedRatingW(double volts, double amperes, double percent, bool isThreePhase);

} // namespace rhodes
