#pragma once

#include "twin/design/parts.h"

namespace rhodes::design {

/// Like units, each of one rating.
struct Bank {
    int count = 0;
    double ratingW = 0;
};

struct RowSize {
    int racks = 0;
    int leaves = 0;
    int upsOfLeaf = 0;
    double peakW = 0;
};

/// Rows of racks that hold like devices.
struct ServiceSize {
    int rows = 0;
    int racksInRow = 0;
    int inRack = 0;
    double rackW = 0;

    int devices() const { return rows * racksInRow * inRack; }
    double rowW() const { return racksInRow * rackW; }
};

/// One hall with its own transformers and cooling plant.
struct BlockSize {
    int fullRows = 0;
    RowSize shortRow; ///< Without racks where there is none.
    ServiceSize spines;
    int upsOfSpine = 0;
    ServiceSize cores;
    ServiceSize storage;
    double itW = 0;
    double facilityW = 0;
    Bank transformers; ///< In each power yard.
    Bank plantTransformers;
    std::vector<int> plantUnits; ///< In the order of Parts::plant.
};

/// Every load is a peak: all GPUs at their limit, on the design day.
struct SiteSize {
    int racks = 0;
    double gpuW = 0;
    double rackW = 0;
    RowSize row;
    double busiestRowW = 0;
    bool hasCores = false;
    int fullBlocks = 0;
    BlockSize block;
    std::optional<BlockSize> lastBlock; ///< Smaller than the others.
    double itW = 0;
    double facilityW = 0;
    Bank mainTransformers;
    int generators = 0;
    int batteries = 0;

    int blocks() const { return fullBlocks + (lastBlock ? 1 : 0); }
};

SiteSize sizeSite(const SiteBrief& brief, const Parts& parts, int racks, double gpuW);

/// The next figure of the series 1, 1.25, 1.6, 2, 2.5 … in which switchgear is made.
double standardSize(double least);
int rackUnitsOf(const EquipmentType& type);

} // namespace rhodes::design
