// Prints how long each built-in site takes to expand, and to check for physical violations.
#include "twin/core/text.h"
#include "twin/site/fit/fit.h"
#include "twin/site/site_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

namespace {

double medianMilliseconds(const auto& work)
{
    std::array<double, 5> times{};
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        work();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

int main() // NOLINT(bugprone-exception-escape)
{
    using namespace rhodes;
    fmt::print("| Site | GPUs | Objects | Expand, ms | Physical checks, ms |\n|---|---|---|---|---|\n");
    for (const BuiltinSite& builtin : builtinSites()) {
        const SitePtr site = loadSite(builtin.name);
        fmt::print("| `{}` | {} | {} | {:.0f} | {:.0f} |\n", builtin.name, withThousands(site->count(Kind::Gpu)),
                   withThousands(site->objectCount()), medianMilliseconds([&] { loadSite(builtin.name); }),
                   medianMilliseconds([&] { physicalViolations(site); }));
    }
}
