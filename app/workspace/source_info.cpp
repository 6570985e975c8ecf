#include "app/workspace/source_info.h"

namespace rhodes {

std::string SourceInfo::badge() const
{
    switch (mode) {
    case SourceMode::Simulation:
        return "SIMULATED";
    case SourceMode::ReplayOfMeasured:
        return "REPLAY · MEASURED";
    case SourceMode::ReplayOfSimulated:
        return "REPLAY · SIMULATED";
    case SourceMode::ReplayOfBoth:
        break;
    }
    return "REPLAY · PART SIMULATED";
}

std::vector<std::string> SourceInfo::caveats() const
{
    std::vector<std::string> caveats;
    if (provisional)
        caveats.emplace_back("Provisional layout");
    if (reconstruction)
        caveats.emplace_back("Reconstruction");
    return caveats;
}

} // namespace rhodes
