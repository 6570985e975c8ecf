#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "app/workspace/open_site.h"
#include "twin/core/text.h"
#include "twin/simulator/what_if.h"

#include <QJsonArray>

#include <fmt/format.h>

namespace rhodes {
namespace {

std::vector<ObjectId> resolveAll(const Site& site, const std::vector<std::string>& paths)
{
    std::vector<ObjectId> objects;
    objects.reserve(paths.size());
    for (const std::string& path : paths)
        objects.push_back(site.resolve(path));
    return objects;
}

std::vector<Kind> sweptKinds(const Site& site, const std::string& name)
{
    if (lowered(name) == "all")
        return {equipmentKinds.begin(), equipmentKinds.end()};
    const Kind kind = parseKind(name);
    if (site.count(kind) == 0)
        printMessage(fmt::format("The site has no {}.", kindPlural(kind)));
    return {kind};
}

void printCasesJson(const Site& site, const std::vector<WhatIfCase>& cases)
{
    const auto pathsOf = [&](const std::vector<ObjectId>& objects) {
        QJsonArray paths;
        for (const ObjectId id : objects)
            paths.append(site.path(id).c_str());
        return paths;
    };
    QJsonArray list;
    for (const WhatIfCase& outcome : cases)
        list.append(QJsonObject{{"failed", pathsOf(outcome.failed)},
                                {"gpus_lost", qint64(outcome.gpusLost)},
                                {"gpus_degraded", qint64(outcome.gpusDegraded)},
                                {"overloaded", pathsOf(outcome.overloaded)}});
    printJson({{"gpus", qint64(site.count(Kind::Gpu))}, {"cases", list}});
}

std::string firstAndMore(const Site& site, const std::vector<ObjectId>& objects, std::size_t count)
{
    return site.path(objects.front()) +
           (count > 1 ? fmt::format(" and {} more", withThousands(std::int64_t(count) - 1)) : "");
}

/// Cases of one kind with one outcome share a line.
void printCases(const Site& site, const std::vector<WhatIfCase>& cases)
{
    const auto likeness = [&](const WhatIfCase& outcome) {
        return std::tuple(site.kind(outcome.failed.front()), outcome.gpusLost, outcome.gpusDegraded,
                          outcome.overloaded.size());
    };
    printResult(fmt::format("{:>10}{:>10}  {}\n", "GPUs lost", "Degraded", "If this fails"));
    for (auto first = cases.begin(); first != cases.end();) {
        const auto end = std::find_if(first, cases.end(),
                                      [&](const WhatIfCase& other) { return likeness(other) != likeness(*first); });
        const Kind kind = site.kind(first->failed.front());
        std::string text = firstAndMore(site, first->failed, first->failed.size());
        if (end - first > 1)
            text = fmt::format("any of {}, such as {}", counted(end - first, kindNoun(kind), kindPlural(kind)), text);
        if (!first->overloaded.empty())
            text += "; overloads " + firstAndMore(site, first->overloaded, first->overloaded.size());
        printResult(fmt::format("{:>10}{:>10}  {}\n", withThousands(first->gpusLost),
                                withThousands(first->gpusDegraded), text));
        first = end;
    }
}

ExitCode runWhatIf(const Arguments& arguments)
{
    if (arguments.has("--fail") == arguments.has("--each"))
        throw Error("give either --fail PATH or --each KIND");
    const SitePtr site = openSite(arguments.text("SITE"));
    const std::vector<ObjectId> failed = resolveAll(*site, arguments.all("--fail"));
    const std::vector<Kind> kinds = failed.empty() ? sweptKinds(*site, arguments.text("--each")) : std::vector<Kind>();
    WhatIf whatIf(site, resolveAll(*site, arguments.all("--out")));
    const std::vector<WhatIfCase> cases = failed.empty()
                                              ? whatIf.failEach(kinds, TerminalProgress("Sweeping").progress())
                                              : std::vector{whatIf.fail(failed)};
    (arguments.has("--json") ? printCasesJson : printCases)(*site, cases);
    return ExitCode::Success;
}

} // namespace

Command whatIfCommand()
{
    return {
        "whatif",
        "Show what failures would cost, once batteries are spent and things have settled",
        {siteArgument(),
         {"--fail", "PATH", "Fail these objects together", Option::Form::Repeated},
         {"--each", "KIND", "Fail each object of this kind, or of `all` kinds, by itself, and list the worst first"},
         {"--out", "PATH", "Take these as already out for maintenance", Option::Form::Repeated},
         jsonOption()},
        runWhatIf};
}

} // namespace rhodes
