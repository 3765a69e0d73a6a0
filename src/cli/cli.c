/* A command from its arguments to its exit status. */
#include "cli/cli.h"

#include "cli/files.h"
#include "cli/help.h"
#include "cli/progress.h"
#include "cli/session.h"
#include "cli/wording.h"

static const char PROGRAM[] = "fitd";

static fitd_status perform(cli_session *session, const char *table_path)
{
    fitd_run *run = &session->run;
    const cli_command *command = session->command;
    api_request request;
    api_reply reply;
    if ((command->output && files_check_output(run, command, command->output) != FITD_OK) ||
        files_read_request(run, command, table_path, &request) != FITD_OK)
        return fitd_status_of(run);
    progress_begin(run, command);
    fitd_status status = api_serve(run, command->route, &request, &reply);
    progress_end();
    return status == FITD_OK ? session_deliver(session, &reply) : status;
}

static int run_command(cli_command *command)
{
    const char *table_path = command->table_count > 0 ? command->tables[0] : NULL;
    cli_session session;
    bool done = session_open(&session, PROGRAM, command) == FITD_OK && perform(&session, table_path) == FITD_OK;
    if (!done)
        wording_print_error(stderr, PROGRAM, command, table_path, fitd_error_of(&session.run));
    session_close(&session);
    return done ? 0 : CLI_REFUSED;
}

int cli_main(int argc, char **argv)
{
    fitd_run arguments;
    fitd_run_open(&arguments, NULL, NULL);
    cli_command command;
    if (command_read(&arguments, argc, argv, &command) == FITD_OK && !command.wants_help && command.table_count > 1)
        fitd_fail(&arguments, FITD_UNUSABLE, NULL, "%s reads one file, and was also given \"%s\"",
                  command_name(command.route).text, span_show(span_of(command.tables[1])).text);
    int status = fitd_failed(&arguments) ? CLI_WRONG_USE : 0;
    if (status == CLI_WRONG_USE)
        session_print_wrong_use(PROGRAM, &command, fitd_error_of(&arguments));
    else if (!command.route)
        cli_print_commands(stdout);
    else if (command.wants_help)
        help_print(stdout, &command, PROGRAM, "FILE");
    else
        status = run_command(&command);
    fitd_run_close(&arguments);
    return status;
}
