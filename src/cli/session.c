/* Deciding who reads a command's result, and giving it to them. */
#include "cli/session.h"

#include <unistd.h>

#include "cli/files.h"
#include "cli/summary.h"
#include "cli/wording.h"
#include "server/process/system_limits.h"

fitd_status session_open(cli_session *self, const char *program, cli_command *command)
{
    if (!command->format)
        command->format = !command->output && isatty(STDOUT_FILENO) ? &CLI_SUMMARY : &CLI_JSON;
    if (command->format == &CLI_SUMMARY)
        summary_adjust(command);
    system_give_large_blocks_back();
    const char *unusable = fitd_init();
    *self = (cli_session){.program = program,
                          .command = command,
                          .pool = fitd_pool_create(command->threads),
                          .budget = {.limit = command->max_memory, .setting = "--max-memory"}};
    fitd_run_open(&self->run, self->pool, &self->budget);
    if (self->pool)
        fitd_pool_enter(self->pool);
    if (unusable || !self->pool)
        return fitd_fail(&self->run, FITD_BUSY, NULL, "%s",
                         unusable ? unusable : "cannot start threads; lower --threads");
    return FITD_OK;
}

void session_close(cli_session *self)
{
    fitd_run_close(&self->run);
    if (self->pool) {
        fitd_pool_leave(self->pool);
        fitd_pool_destroy(self->pool);
    }
}

static fitd_status write_summary(cli_session *self, const api_reply *reply, const char *path)
{
    FILE *file = files_open_output(&self->run, path);
    if (!file)
        return fitd_status_of(&self->run);
    summary_print(&self->run, file, self->command, reply);
    if (!self->command->output && isatty(STDOUT_FILENO))
        fputs("\nTo keep the whole result, add --output FILE.\n", file);
    return files_close_output(&self->run, file, path);
}

fitd_status session_deliver(cli_session *self, const api_reply *reply)
{
    const cli_command *command = self->command;
    if (command->format == &CLI_SUMMARY)
        return write_summary(self, reply, command->output);
    if (files_write_reply(&self->run, reply, command->output) != FITD_OK || command->quiet)
        return fitd_status_of(&self->run);
    if (*reply->warnings && !command->events)
        fprintf(stderr, "%s: warnings: %s (--format summary explains them)\n", self->program, reply->warnings);
    bool is_watched = command->output && command->format == &CLI_JSON && isatty(STDOUT_FILENO);
    return is_watched ? write_summary(self, reply, NULL) : FITD_OK;
}

void session_print_wrong_use(const char *program, const cli_command *command, const fitd_error *error)
{
    if (command->events) {
        wording_print_error(stderr, program, command, NULL, error);
        return;
    }
    fprintf(stderr, "%s: %s\nSee %s %s%s--help.\n", program, error->detail, program,
            command->route ? command_name(command->route).text : "", command->route ? " " : "");
}
