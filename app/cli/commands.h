#pragma once

#include "app/cli/command.h"

namespace rhodes {

Command sitesCommand();
Command listCommand();
Command queryCommand();
Command eventsCommand();
Command ingestCommand();

inline std::vector<Command> allCommands()
{
    return {
        sitesCommand(),
        listCommand(),
        queryCommand(),
        eventsCommand(),
        ingestCommand(),
    };
}

} // namespace rhodes
