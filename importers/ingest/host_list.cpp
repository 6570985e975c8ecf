#include "importers/ingest/host_list.h"

#include "importers/tables/cell_text.h"
#include "twin/core/error.h"
#include "twin/core/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace rhodes {
namespace {

/// Each of the names followed by each number of "01-03,07".
std::vector<std::string> withEachNumber(const std::vector<std::string>& names, std::string_view ranges)
{
    std::vector<std::string> longer;
    for (const std::string& name : names) {
        for (const std::string_view range : split(ranges, ',')) {
            const auto ends = split(range, '-');
            const std::int64_t first = parseInteger(ends.front(), 0, 1'000'000'000);
            const std::int64_t last = parseInteger(ends.back(), first, 1'000'000'000);
            if (longer.size() + (last - first) >= mostHostsOfJob)
                throw Error(
                    fmt::format("the list of nodes is longer than the limit of {}", withThousands(mostHostsOfJob)));
            for (std::int64_t number = first; number <= last; ++number)
                longer.push_back(fmt::format("{}{:0{}}", name, number, ends.front().size()));
        }
    }
    return longer;
}

} // namespace

std::vector<std::string> expandHostList(std::string_view list)
{
    constexpr std::size_t longestName = 255;
    const std::string_view whole = list;
    std::vector<std::string> hosts;
    std::vector<std::string> names{""};
    for (;;) {
        const std::size_t mark = std::min(list.find_first_of("[],"), list.size());
        const bool opens = list.substr(mark).starts_with('[');
        const std::size_t end = opens ? list.find(']', mark) : mark;
        if (end == std::string_view::npos || list.substr(mark).starts_with(']') ||
            names.back().size() + mark > longestName || hosts.size() > mostHostsOfJob)
            throw Error(fmt::format("{} is not a list of nodes such as gpu[01-04,07]", quotedCell(whole)));
        for (std::string& name : names)
            name += trimmed(list.substr(0, mark));
        if (opens) {
            names = withEachNumber(names, list.substr(mark + 1, end - mark - 1));
        } else {
            std::ranges::remove_copy(names, std::back_inserter(hosts), "");
            names = {""};
        }
        if (end == list.size())
            return hosts;
        list.remove_prefix(end + 1);
    }
}

} // namespace rhodes
