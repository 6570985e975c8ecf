#pragma once

#include "app/cli/command.h"

namespace rhodes {

Command sitesCommand();
Command listCommand();

inline std::vector<Command> allCommands()
{
    return {
        sitesCommand(),
        listCommand(),
    };
}

} // namespace rhodes
