#include "twin/state/event.h"

#include "twin/core/error.h"

#include <algorithm>

namespace rhodes {
namespace {

const std::array<std::string, 3> severityNames{"info", "warning", "critical"};

} // namespace

std::string_view severityName(Severity severity)
{
    return severityNames[std::size_t(severity)];
}

Severity parseSeverity(std::string_view name)
{
    const auto* const found = std::ranges::find(severityNames, name);
    if (found == severityNames.end())
        throw Error(unknownName("severity", name, severityNames));
    return Severity(found - severityNames.begin());
}

} // namespace rhodes
