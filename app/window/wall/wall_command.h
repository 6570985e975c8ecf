#pragma once

#include "app/cli/command.h"

namespace rhodes {

Command wallCommand();

} // namespace rhodes
