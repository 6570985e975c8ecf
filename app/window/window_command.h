#pragma once

#include "app/cli/command.h"

namespace rhodes {

/// The default command, `rhodes [SITE|REC] [--scenario S]`. It makes the QApplication itself.
Command windowCommand();

} // namespace rhodes
