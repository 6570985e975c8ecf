#pragma once

#include "app/cli/command.h"

namespace rhodes {

Command sitesCommand();
Command listCommand();
Command newCommand();
Command checkCommand();
Command simulateCommand();
Command scenariosCommand();
Command queryCommand();
Command eventsCommand();
Command infoCommand();
Command clipCommand();
Command recordCommand();
Command ingestCommand();

inline std::vector<Command> allCommands()
{
    return {
        sitesCommand(), listCommand(),   newCommand(),  checkCommand(), simulateCommand(), scenariosCommand(),
        queryCommand(), eventsCommand(), infoCommand(), clipCommand(),  recordCommand(),   ingestCommand(),
    };
}

} // namespace rhodes
