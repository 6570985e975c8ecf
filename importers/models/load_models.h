#pragma once

#include "twin/model/mesh.h"
#include "twin/site/site.h"

namespace rhodes {

/// Every model that the site's types name. Each file is read in a child process, so a bad one is an
/// Error and never a crash. It waits for that process: keep it off the window's thread.
Models loadModels(const Site& site);

} // namespace rhodes
