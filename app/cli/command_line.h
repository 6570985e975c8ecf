#pragma once

#include "app/cli/command.h"

namespace rhodes {

/// Runs the command that the words after the program's name ask for, or `window` where they name
/// none. Every failure becomes one line on standard error. `more` are the other commands that need a display.
ExitCode runCommandLine(std::vector<std::string> words, const Command& window,
                        const std::vector<Command>& more = {}) noexcept;

} // namespace rhodes
