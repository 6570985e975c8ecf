#include "app/cli/command_line.h"
#include "app/window/wall/wall_command.h"
#include "app/window/window_command.h"

int main(int argc, char** argv)
{
    return int(rhodes::runCommandLine({argv + 1, argv + argc}, rhodes::windowCommand(), {rhodes::wallCommand()}));
}
