#pragma once

#include "importers/inventory/survey.h"
#include "importers/tables/table.h"

namespace rhodes {

bool isFabricDump(std::string_view text);

/// The switches, hosts and cables in the output of `ibnetdiscover`. Throws Error.
Survey readFabricDump(const TextFile& file);

} // namespace rhodes
