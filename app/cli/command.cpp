#include "app/cli/command.h"

#include "twin/core/error.h"

#include <fmt/format.h>

#include <charconv>

namespace rhodes {

const std::vector<std::string>& Arguments::all(std::string_view name) const
{
    static const std::vector<std::string> none;
    const auto found = m_values.find(name);
    return found == m_values.end() ? none : found->second;
}

std::optional<std::string> Arguments::find(std::string_view name) const
{
    return has(name) ? std::optional(text(name)) : std::nullopt;
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t least, std::int64_t most) const
{
    if (!has(name))
        return {};
    const std::string& digits = text(name);
    const char* const end = digits.data() + digits.size();
    std::int64_t number = 0;
    const auto [stop, failure] = std::from_chars(digits.data(), end, number);
    if (failure != std::errc() || stop != end || number < least || number > most)
        throw Error(fmt::format(R"({} takes a whole number from {} to {}, not "{}")", name, least, most, digits));
    return number;
}

Option siteArgument()
{
    return {"SITE", "", "A built-in site (see `rhodes sites`), a site file or a recording", Option::Form::Required};
}

Option forceOption()
{
    return {"--force", "", "Replace the output if it exists", Option::Form::Flag};
}

Option jsonOption()
{
    return {"--json", "", "Print the result as JSON", Option::Form::Flag};
}

} // namespace rhodes
