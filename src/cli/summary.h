/* A JSON reply, cut down to what a person reads on one screen. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include <stdio.h>

#include "cli/command.h"

/* For a command whose whole result is the summary: asks the route for what that shows, unless the flags say
 * otherwise. */
void summary_adjust(cli_command *command);

fitd_status summary_print(fitd_run *run, FILE *file, const cli_command *command, const api_reply *reply);

#endif
