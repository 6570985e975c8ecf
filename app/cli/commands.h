#pragma once

#include "app/cli/command.h"

namespace rhodes {

Command sitesCommand();
Command listCommand();
Command queryCommand();
Command eventsCommand();

inline std::vector<Command> allCommands()
{
    return {
        sitesCommand(),
        listCommand(),
        queryCommand(),
        eventsCommand(),
    };
}

} // namespace rhodes
