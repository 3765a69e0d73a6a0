/* A command's help, made from its route's table of options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include <stdio.h>

#include "cli/command.h"

/* `program` and `files` are for the line of usage: "fitd" and "FILE". */
void help_print(FILE *file, const cli_command *command, const char *program, const char *files);

#endif
