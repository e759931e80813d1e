#include "common/base/options.h"
#include "server/cli/commands.h"

#include <signal.h>

static const Command commands[] = {
    {"course inspect", "show a road as it will be ridden", command_course_inspect},
    {"predict", "time one rider at steady power", command_predict},
    {"simulate", "race bots against each other", command_simulate},
    {0},
};

int main(int argc, char **argv)
{
    /* A peer that hangs up is an error to handle, not a reason to die. */
    signal(SIGPIPE, SIG_IGN);
    const Program program = {
        .name = "paceline-server",
        .summary = "Hosts a club's indoor bike races, and keeps its riders and results.",
        .example = "paceline-server serve --listen 0.0.0.0:7460",
        .commands = commands,
    };
    return program_run(&program, argc, argv);
}
