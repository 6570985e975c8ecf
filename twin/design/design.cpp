#include "twin/design/design.h"

#include "twin/core/error.h"
#include "twin/core/text.h"
#include "twin/core/units.h"
#include "twin/design/site_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rhodes {
namespace {

using design::Parts;
using design::SiteSize;

constexpr std::int64_t mostGpus = 1'250'000;
constexpr std::int64_t mostGpusInHall = 100'000;
constexpr int mostHalls = 200;
constexpr double lowestCapShare = 0.4;

std::string wattsInWords(double watts)
{
    return formatQuantity(watts, "W").joined();
}

void requireWithinLimits(const SiteBrief& brief)
{
    const auto require = [](bool holds, const std::string& message) {
        if (!holds)
            throw Error(message);
    };
    require(brief.gpus || brief.budgetW, "a new site needs a number of GPUs, a power budget, or both");
    require(brief.gpus.value_or(1) >= 1 && brief.gpus.value_or(1) <= mostGpus,
            fmt::format("a new site can have 1 to {} GPUs", withThousands(mostGpus)));
    require(brief.budgetW.value_or(1) > 0 && brief.budgetW.value_or(1) <= 1e11,
            "a power budget can be above 0, up to 100 GW");
    require(brief.mostGpusInHall.value_or(1) >= 1 && brief.mostGpusInHall.value_or(1) <= mostGpusInHall,
            fmt::format("a hall can hold 1 to {} GPUs", withThousands(mostGpusInHall)));
    require(brief.spareShare.value_or(0) >= 0 && brief.spareShare.value_or(0) <= 0.25, "spares can be 0% to 25%");
    require(brief.oversubscription >= 1 && brief.oversubscription <= 15, "oversubscription can be 1 to 15");
    require(brief.batteryTime >= Duration(0) && brief.batteryTime <= std::chrono::hours(24),
            "batteries can last 0 to 24 h");
}

/// The greatest whole number up to `most` that fits, or `least` - 1.
int greatestThatFits(int least, int most, const auto& fits)
{
    for (--least; least < most;) {
        if (const int middle = least + (most - least + 1) / 2; fits(middle))
            least = middle;
        else
            most = middle - 1;
    }
    return least;
}

int racksFor(const SiteBrief& brief, const design::RackPart& rack, std::int64_t gpus)
{
    const double working = std::ceil(double(gpus) / (brief.spareShare ? rack.workingGpus : rack.gpus));
    return int(std::ceil(working * (1 + brief.spareShare.value_or(0)) - 1e-9));
}

SiteSize sizeWithinBudget(const SiteBrief& brief, const Parts& parts)
{
    const double ratedW = parts.gpu.findNumber("power_limit").value_or(parts.gpu.number("tdp"));
    const auto sized = [&](int racks, double gpuW) { return sizeSite(brief, parts, racks, gpuW); };
    if (!brief.budgetW)
        return sized(racksFor(brief, parts.rack, brief.gpus.value_or(0)), ratedW);
    const double budgetW = *brief.budgetW;
    const int mostRacks = int(mostGpus / parts.rack.gpus);
    const int racksThatFit =
        greatestThatFits(1, mostRacks, [&](int racks) { return sized(racks, ratedW).facilityW <= budgetW; });
    if (!brief.gpus) {
        if (racksThatFit == 0)
            throw Error(fmt::format("one rack with its network and cooling needs {}, which is over the budget",
                                    wattsInWords(sized(1, ratedW).facilityW)));
        if (racksThatFit == mostRacks)
            throw Error(fmt::format("{} would run more than the limit of {} GPUs; say how many", wattsInWords(budgetW),
                                    withThousands(mostGpus)));
        return sized(racksThatFit, ratedW);
    }
    const int racks = racksFor(brief, parts.rack, *brief.gpus);
    const int lowestW = int(std::max(lowestCapShare * ratedW, 1.5 * parts.gpu.number("idle_power")));
    const auto fitsAt = [&](int gpuW) { return sized(racks, gpuW).facilityW <= budgetW; };
    if (const int capW = greatestThatFits(lowestW, int(ratedW), fitsAt); capW >= lowestW)
        return sized(racks, capW);
    throw Error(fmt::format("{} GPUs need {}, and no cap fits them into {}, which is enough for {}",
                            withThousands(std::int64_t(racks) * parts.rack.gpus),
                            wattsInWords(sized(racks, ratedW).facilityW), wattsInWords(budgetW),
                            withThousands(std::int64_t(racksThatFit) * parts.rack.gpus)));
}

void requireBuildable(const Parts& parts, const SiteSize& size)
{
    if (size.blocks() > mostHalls)
        throw Error(fmt::format("that makes {} halls, past the limit of {}; choose larger halls",
                                withThousands(size.blocks()), mostHalls));
    // Each pod of leaves and spines must reach every core.
    const double halfPorts = parts.leaf.number("ports") / 2;
    if (size.blocks() * size.block.cores.devices() > halfPorts * halfPorts)
        throw Error(
            fmt::format("three tiers of {} cannot join so many GPUs; choose another fabric, or oversubscribe it",
                        parts.leaf.title));
}

std::string summaryOf(const SiteBrief& brief, const Parts& parts, const SiteSize& size)
{
    std::string text = fmt::format("{} × {} in {} and {}, on a fabric of {} tiers at {:g}:1. {} At full load on the "
                                   "design day, IT takes about {} and "
                                   "the site {}.",
                                   withThousands(std::int64_t(size.racks) * parts.rack.gpus), parts.gpu.title,
                                   counted(size.racks, "rack", "racks"), counted(size.blocks(), "hall", "halls"),
                                   size.hasCores ? "three" : "two", brief.oversubscription, parts.description,
                                   wattsInWords(size.itW), wattsInWords(size.facilityW));
    if (const double tdpW = parts.gpu.number("tdp"); size.gpuW < parts.gpu.findNumber("power_limit").value_or(tdpW))
        text += fmt::format(" To fit the budget, each GPU is capped at {:g} W of its {:g} W.", size.gpuW, tdpW);
    return text;
}

} // namespace

SiteDesign designSite(const SiteBrief& brief)
{
    requireWithinLimits(brief);
    const Parts parts(brief);
    if (brief.mostGpusInHall.value_or(mostGpusInHall) < parts.rack.gpus)
        throw Error(fmt::format("a hall must hold at least one rack, which has {} GPUs", parts.rack.gpus));
    const SiteSize size = sizeWithinBudget(brief, parts);
    requireBuildable(parts, size);
    std::string summary = summaryOf(brief, parts, size);
    return {siteText(brief, parts, size, summary), std::move(summary)};
}

} // namespace rhodes
