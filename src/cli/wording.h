/* The routes' messages, put in terms of flags and files. */
#ifndef CLI_WORDING_H
#define CLI_WORDING_H

#include <stdio.h>

#include "cli/command.h"

/* `field` is the option that the message is about, or "". */
void wording_print(FILE *file, const cli_command *command, const char *field, const char *message);

/* One line: the program, the file at fault if there is one, and the cause; or, for events, the problem document.
 * `table_path` is the file being read, or NULL. */
void wording_print_error(FILE *file, const char *program, const cli_command *command, const char *table_path,
                         const fitd_error *error);

#endif
