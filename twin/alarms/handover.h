#pragma once

#include "twin/alarms/alarm.h"

#include <functional>

namespace rhodes {

/// For the next shift, as plain text: what is open, what was put aside, and what changed since `from`.
std::string handoverSummary(const AlarmList& list, std::string_view siteTitle, Time from,
                            const std::function<std::string(Time)>& writeTime = formatTime);

} // namespace rhodes
