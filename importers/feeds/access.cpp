#include "importers/feeds/access.h"

#include "twin/core/error.h"
#include "twin/core/files.h"

#include <fmt/format.h>

#include <cstdlib>

namespace rhodes {

std::string Secret::read() const
{
    constexpr std::uintmax_t longestSecretBytes = 1 << 16;
    std::string text;
    if (!file.empty())
        text = readFile(file, longestSecretBytes);
    else if (const char* value = std::getenv(variable.c_str()))
        text = value;
    text.erase(text.find_last_not_of("\r\n") + 1);

    const std::string place = file.empty() ? "the environment variable " + variable : file.string();
    if (text.empty())
        throw Error(fmt::format("{} should hold a password or token, and is empty", place));
    if (text.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
        throw Error(fmt::format("{} should hold a password or token on one line, and nothing else", place));
    return text;
}

} // namespace rhodes
