#pragma once

#include "app/drawing/report/document.h"
#include "twin/core/progress.h"
#include "twin/site/site.h"

namespace rhodes {

/// Figures, pictures, loads, violations, single points of failure and the bill of materials. It needs a Vulkan
/// device of its own, and a QGuiApplication.
Document composeDesignReport(const SitePtr& site, const Progress& progress = {});

} // namespace rhodes
