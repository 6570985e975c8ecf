#pragma once

#include "app/cli/command.h"

namespace rhodes {

Command sitesCommand();
Command listCommand();
Command newCommand();
Command queryCommand();
Command eventsCommand();
Command infoCommand();
Command clipCommand();
Command recordCommand();
Command ingestCommand();

inline std::vector<Command> allCommands()
{
    return {
        sitesCommand(), listCommand(), newCommand(),    queryCommand(),  eventsCommand(),
        infoCommand(),  clipCommand(), recordCommand(), ingestCommand(),
    };
}

} // namespace rhodes
