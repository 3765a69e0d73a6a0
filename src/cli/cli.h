/* The command line: a route's work on files, with no server. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <stdio.h>

/* Exit statuses, beside 0. */
enum { CLI_REFUSED = 1, CLI_WRONG_USE = 2 };

/* Runs the command that begins at argv[1], and returns the exit status. */
int cli_main(int argc, char **argv);

void cli_print_commands(FILE *file);

#endif
