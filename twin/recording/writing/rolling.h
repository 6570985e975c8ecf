#pragma once

#include "twin/recording/file/store.h"

namespace rhodes::storage {

/// Drops the oldest part of a recording's time where its database has outgrown the budget.
void rollWithin(Store& store, std::uint64_t budgetBytes);

} // namespace rhodes::storage
