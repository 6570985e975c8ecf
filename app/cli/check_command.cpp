#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/workspace/open_site.h"
#include "twin/core/text.h"
#include "twin/core/units.h"
#include "twin/simulator/capacity.h"
#include "twin/site/fit/fit.h"

#include <QJsonArray>

#include <fmt/format.h>

namespace rhodes {
namespace {

/// The objects of one kind in one network.
struct Level {
    std::int64_t count = 0;
    const Loading* fullest = nullptr;
};

std::map<std::pair<bool, Kind>, Level> levelsOf(const Site& site, const CapacityReport& report)
{
    std::map<std::pair<bool, Kind>, Level> levels;
    for (const Loading& loading : report.loadings) {
        Level& level = levels[{loading.isCooling, site.kind(loading.object)}];
        ++level.count;
        if (!level.fullest || loading.share() > level.fullest->share())
            level.fullest = &loading;
    }
    return levels;
}

QJsonObject loadingJson(const Site& site, const Loading& loading)
{
    QJsonObject json{{"object", site.path(loading.object).c_str()},
                     {"kind", std::string(kindName(site.kind(loading.object))).c_str()},
                     {"network", loading.isCooling ? "cooling" : "power"},
                     {"load_w", std::round(loading.loadW)},
                     {"limit_w", std::round(loading.limitW)},
                     {"headroom_w", std::round(loading.limitW - loading.loadW)}};
    if (loading.nameplateW)
        json["nameplate_w"] = std::round(*loading.nameplateW);
    return json;
}

void printCheckJson(const Site& site, const CapacityReport& report, bool everyLoad)
{
    QJsonObject counts;
    for (const Kind kind : allKinds)
        if (kind != Kind::Job)
            counts[std::string(kindName(kind)).c_str()] = qint64(site.count(kind));
    QJsonArray loads;
    if (everyLoad)
        for (const Loading& loading : report.loadings)
            loads.append(loadingJson(site, loading));
    else
        for (const auto& [key, level] : levelsOf(site, report))
            loads.append(loadingJson(site, *level.fullest));
    QJsonArray violations;
    for (const Violation& violation : report.violations)
        violations.append(QJsonObject{{"object", site.path(violation.object).c_str()},
                                      {"rule", violation.rule.c_str()},
                                      {"text", violation.text.c_str()},
                                      {"figure", violation.figure},
                                      {"limit", violation.limit},
                                      {"unit", violation.unit.c_str()}});
    printJson({{"title", site.title().c_str()},
               {"counts", counts},
               {"power_modelled", report.powerModelled},
               {"cooling_modelled", report.coolingModelled},
               {"it_power_w", std::round(report.itW)},
               {"facility_power_w", std::round(report.facilityW)},
               {"loads", loads},
               {"violations", violations}});
}

std::string wattsText(double watts)
{
    return formatQuantity(watts, "W").joined();
}

std::string loadTable(const Site& site, const CapacityReport& report, bool cooling, bool everyLoad)
{
    const char* name = cooling ? "Cooling" : "Power";
    if (!(cooling ? report.coolingModelled : report.powerModelled))
        return fmt::format("\n{} is not modelled: the site has no {} rules.\n", name, cooling ? "coolant" : "power");
    const auto line = [](const auto&... cells) {
        return fmt::format("{:<20}{:>10}{:>10}{:>10}{:>7}{:>11}  {}\n", cells...);
    };
    std::string text =
        "\n" + line(name, "Load", "Limit", "Headroom", "Used", cooling ? "" : "Nameplate", everyLoad ? "" : "Fullest");
    const auto addRow = [&](const std::string& label, const Loading& loading) {
        text += line("  " + label, wattsText(loading.loadW), wattsText(loading.limitW),
                     wattsText(loading.limitW - loading.loadW), fmt::format("{:.0f} %", 100 * loading.share()),
                     loading.nameplateW ? wattsText(*loading.nameplateW) : "", site.path(loading.object));
    };
    for (const Loading& loading : report.loadings)
        if (everyLoad && loading.isCooling == cooling)
            addRow(std::string(kindNoun(site.kind(loading.object))), loading);
    for (const auto& [key, level] : levelsOf(site, report))
        if (!everyLoad && key.first == cooling)
            addRow(counted(level.count, kindNoun(key.second), kindPlural(key.second)), *level.fullest);
    return text;
}

void printCheck(const Site& site, const CapacityReport& report, bool everything)
{
    constexpr std::size_t widestLine = 100;
    std::string text = site.title() + "\n";
    std::string line;
    for (const Kind kind : allKinds) {
        if (kind == Kind::Site || site.count(kind) == 0)
            continue;
        const std::string count = counted(site.count(kind), kindNoun(kind), kindPlural(kind));
        if (line.size() + count.size() > widestLine)
            text += std::exchange(line, {}) + ",\n";
        line += (line.empty() ? "  " : ", ") + count;
    }
    text += fmt::format("{}\n\nWith every GPU computing on the design day: IT {}, facility {}", line,
                        wattsText(report.itW), wattsText(report.facilityW));
    text +=
        report.coolingModelled && report.itW > 0 ? fmt::format(", PUE {:.2f}\n", report.facilityW / report.itW) : "\n";
    text += loadTable(site, report, false, everything) + loadTable(site, report, true, everything) + "\n";

    constexpr int shownForEachRule = 10;
    std::map<std::string, int> seen;
    for (const Violation& violation : report.violations)
        if (++seen[violation.rule] <= shownForEachRule || everything)
            text += fmt::format("{}: {} {}\n", violation.rule, site.path(violation.object), violation.text);
    for (const auto& [rule, count] : seen)
        if (count > shownForEachRule && !everything)
            text += fmt::format("{}: and {} more, which --all lists\n", rule, withThousands(count - shownForEachRule));
    printResult(text +
                (seen.empty() ? "No violations" : counted(std::ssize(report.violations), "violation", "violations")) +
                "\n");
}

ExitCode runCheck(const Arguments& arguments)
{
    const SitePtr site = openSite(arguments.text("SITE"));
    CapacityReport report = checkCapacity(site);
    std::ranges::move(physicalViolations(site), std::back_inserter(report.violations));
    (arguments.has("--json") ? printCheckJson : printCheck)(*site, report, arguments.has("--all"));
    return report.violations.empty() ? ExitCode::Success : ExitCode::Violations;
}

} // namespace

Command checkCommand()
{
    return {"check",
            "Check a site's loads against its ratings, and that it can be built",
            {siteArgument(),
             {"--all", "", "List every load and violation, and not only the fullest of each kind", Option::Form::Flag},
             jsonOption()},
            runCheck};
}

} // namespace rhodes
