#include "twin/core/csv.h"

#include "twin/core/text.h"

namespace rhodes {

std::string csvCell(std::string_view text)
{
    const std::string_view visible = trimmed(text);
    const bool isFormula = visible.find_first_of("=+-@") == 0 && !parseNumber(visible);
    std::string cell = isFormula ? "'" : "";
    // Many spreadsheets split at semicolons and tabs too.
    if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos)
        return cell.append(text);
    for (const char letter : text)
        cell.append(letter == '"' ? 2 : 1, letter);
    return '"' + cell + '"';
}

} // namespace rhodes
