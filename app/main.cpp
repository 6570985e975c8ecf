#include "app/cli/command_line.h"

int main(int argc, char** argv)
{
    return int(rhodes::runCommandLine({argv + 1, argv + argc},
                                      {"window", "", {}, [](auto&) { return rhodes::ExitCode::Failure; }}));
}
