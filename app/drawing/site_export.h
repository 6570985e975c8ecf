#pragma once

#include "twin/core/files.h"
#include "twin/core/progress.h"
#include "twin/site/site.h"

namespace rhodes {

struct ExportRequest {
    SitePtr site;
    std::string nameOrFile; ///< What it was opened from.
    std::filesystem::path output;
    std::string table; ///< By default the inventory for a CSV file, and every table for a workbook.
    Replace replace = Replace::No;
};

/// The extension chooses the format: .glb, which needs a QGuiApplication, .csv, .xlsx, .dxf or .yaml. Throws Error.
void exportSite(const ExportRequest& request, const Progress& progress = {});

} // namespace rhodes
