#include "twin/core/error.h"

#include "twin/core/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace rhodes {
namespace {

constexpr std::size_t longestComparedName = 100;

/// Edits that turn one name into the other, with a swap of neighbours counting as one.
std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> older(to.size() + 1);
    std::vector<std::size_t> old(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

InputError::InputError(const Location& where, std::string_view cause)
    : Error(fmt::format("{}:{}: {}", where.file, where.line, cause))
{
}

std::string nearestName(std::string_view name, std::span<const std::string> valid)
{
    const std::string wanted = lowered(name.substr(0, longestComparedName));
    std::string_view nearest;
    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (const std::string_view candidate : valid) {
        const std::string text = lowered(candidate.substr(0, longestComparedName));
        // A name that was only cut short, such as "temperature", is nearer than its length suggests.
        const bool isPart = wanted.size() > 3 && text.find(wanted) != std::string::npos;
        const std::size_t edits = editDistance(wanted, text) * 8;
        if (const auto distance = isPart ? std::min(edits, 9 + edits / 16) : edits; distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return std::string(nearest);
}

std::string unknownName(std::string_view what, std::string_view name, std::span<const std::string> valid)
{
    const std::string unknown = fmt::format(R"(unknown {} "{}")", what, name);
    return valid.empty() ? unknown : fmt::format(R"({}; did you mean "{}"?)", unknown, nearestName(name, valid));
}

} // namespace rhodes
