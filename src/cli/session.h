/* The steps of a command that any program with this command line shares: its cores and memory, and showing its
 * result. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/command.h"

typedef struct cli_session {
    const char *program;
    cli_command *command;
    fitd_pool *pool;
    fitd_budget budget;
    fitd_run run;
} cli_session;

/* Gives the command a format, if it has none, and opens `run`, whose status it returns. Close it either way. */
fitd_status session_open(cli_session *self, const char *program, cli_command *command);
void session_close(cli_session *self);

/* Writes a reply where the command says, and its summary if a person is watching. */
fitd_status session_deliver(cli_session *self, const api_reply *reply);

/* Prints the failure of command_read or the like, and where help is. */
void session_print_wrong_use(const char *program, const cli_command *command, const fitd_error *error);

#endif
