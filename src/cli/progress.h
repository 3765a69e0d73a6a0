/* A line on the terminal that tells how far a fit has come. A process has one terminal, and so one of these. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/command.h"

/* Does nothing unless the command wants events, or standard error is a terminal. There, Ctrl-C erases the line as it
 * ends the process. */
void progress_begin(fitd_run *run, const cli_command *command);
void progress_end(void);

#endif
