#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "twin/core/error.h"
#include "twin/core/units.h"
#include "twin/design/design.h"

#include <fmt/format.h>

#include <limits>

namespace rhodes {
namespace {

std::string choicesInWords(std::string_view field)
{
    std::string words;
    for (const DesignChoice& choice : designChoices(field))
        words += words.empty() ? choice.name + " (the default)" : ", " + choice.name;
    return words;
}

std::optional<double> quantityOption(const Arguments& arguments, const char* name, std::string_view unit)
{
    auto text = arguments.find(name);
    if (text && text->ends_with(":1")) // A ratio, as in 3:1.
        text->resize(text->size() - 2);
    try {
        return text ? std::optional(parseQuantity(*text, unit)) : std::nullopt;
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", name, error.what()));
    }
}

ExitCode writeNewSite(const Arguments& arguments)
{
    constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
    SiteBrief brief{.title = arguments.find("--title").value_or(""),
                    .accelerator = arguments.text("--accelerator"),
                    .gpus = arguments.integer("--gpus", 1, most),
                    .budgetW = quantityOption(arguments, "--power", "W"),
                    .mostGpusInHall = arguments.integer("--hall-gpus", 1, most),
                    .spareShare = quantityOption(arguments, "--spares", ""),
                    .redundancy = arguments.find("--redundancy").value_or(""),
                    .cooling = arguments.find("--cooling").value_or(""),
                    .fabric = arguments.find("--fabric").value_or(""),
                    .generators = arguments.find("--generators").value_or(""),
                    .oversubscription = quantityOption(arguments, "--oversubscription", "").value_or(1)};
    if (const auto time = arguments.find("--batteries"))
        brief.batteryTime = parseDuration(*time);
    const SiteDesign design = designSite(brief);
    OutputFile file(arguments.text("--output"), arguments.replace());
    file.write(design.text);
    file.commit();
    printResult(design.summary + '\n');
    return ExitCode::Success;
}

} // namespace

Command newCommand()
{
    return {
        "new",
        "Size and wire a new site, and write its file",
        {{"--accelerator", "NAME", "From the catalogue, in any letter case", Option::Form::Required},
         {"--gpus", "N", "How many, rounded up to whole racks"},
         {"--power", "POWER", "The budget at the grid, such as 60MW. Alone it sets the count; with --gpus, any cap"},
         {"--hall-gpus", "N", "The most in one hall; by default about 30 MW of them"},
         {"--redundancy", "R", choicesInWords("redundancy")},
         {"--cooling", "C", choicesInWords("cooling")},
         {"--fabric", "F", choicesInWords("fabric")},
         {"--oversubscription", "R", "Cables down for each cable up, at the leaves; by default 1"},
         {"--spares", "SHARE", "Add spare racks, such as 2%; --gpus then counts the working GPUs"},
         {"--generators", "G", choicesInWords("generators")},
         {"--batteries", "TIME", "How long batteries carry the site; by default 15m, and 0 for none"},
         {"--title", "TEXT", "The site's title"},
         {"-o,--output", "SITE", "The site file to write", Option::Form::Required},
         forceOption()},
        writeNewSite};
}

} // namespace rhodes
