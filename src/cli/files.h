/* A command's files: reading them into a request, and writing a reply. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdio.h>

#include "cli/command.h"

/* The request of a command for one table, whose path is NULL if the route takes none. All in it belongs to `run`. */
fitd_status files_read_request(fitd_run *run, const cli_command *command, const char *table_path, api_request *request);

/* Fails if `path` cannot be written, or is one of the command's inputs. It changes nothing, so call it before the
 * work. */
fitd_status files_check_output(fitd_run *run, const cli_command *command, const char *path);

/* A NULL path is standard output. Opening returns NULL on failure, and closing fails if any write did. */
FILE *files_open_output(fitd_run *run, const char *path);
fitd_status files_close_output(fitd_run *run, FILE *file, const char *path);

fitd_status files_write_reply(fitd_run *run, const api_reply *reply, const char *path);

/* What a message calls an input's path. */
const char *files_label(const char *path);

#endif
