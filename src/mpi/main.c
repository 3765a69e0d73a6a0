/* The program fitd-mpi: `gmm fit` and `gmm predict` on a table that lies in several files, under mpirun. */
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/help.h"
#include "cli/progress.h"
#include "cli/wording.h"
#include "mpi/job.h"

static const char HELP[] =
    "Usage: mpirun -n N " MPI_PROGRAM " gmm fit FILE... [FLAG]...\n"
    "       mpirun -n N " MPI_PROGRAM " gmm predict FILE... --model FILE --output FOLDER [FLAG]...\n"
    "The files are one table, and rank i mod N reads file i. A fit has no per-row results. A prediction\n"
    "writes a file in FOLDER for each file, as CSV unless --format says otherwise.\n";

void job_demand(mpi_job *self, fitd_run *run, const char *path)
{
    if (!fitd_failed(run))
        return;
    char *message = NULL;
    FILE *file = open_memstream(&message, &(size_t){0});
    if (file) {
        wording_print_error(file, MPI_PROGRAM, &self->command, path, fitd_error_of(run));
        fclose(file);
    }
    progress_end();
    ranks_fail(&self->ranks, message ? message : MPI_PROGRAM ": out of memory\n");
}

static bool is_command(const cli_command *command, const char *name)
{
    return strcmp(command_name(command->route).text, name) == 0;
}

static void check_use(fitd_run *run, const cli_command *command)
{
    bool fits = is_command(command, "gmm fit");
    if (!fits && !is_command(command, "gmm predict"))
        fitd_fail(run, FITD_UNUSABLE, NULL, "only gmm fit and gmm predict work across ranks; use fitd");
    for (size_t i = 0; i < command->table_count; i++)
        if (strcmp(command->tables[i], "-") == 0)
            fitd_fail(run, FITD_UNUSABLE, NULL, "standard input reaches only one rank; name files");
    for (size_t i = 0; i < command->attachment_count; i++) {
        const cli_attachment *each = &command->attachments[i];
        if (strcmp(each->path, "-") == 0)
            fitd_fail(run, FITD_UNUSABLE, NULL, "standard input reaches only one rank; name files");
        if (command_find_option(command, span_of(each->option))->type == OPTION_PER_ROW)
            fitd_fail(run, FITD_UNUSABLE, NULL, "%s must name a column of the files", command_flag(each->option).text);
    }
    if (fits && (command->format == &CLI_CSV || command->format == &CLI_NPZ))
        fitd_fail(run, FITD_UNUSABLE, NULL,
                  "a fit across ranks has no per-row results; keep it as JSON, and use gmm predict");
    if (!fits && (!command->output || command->format == &CLI_SUMMARY))
        fitd_fail(run, FITD_UNUSABLE, NULL,
                  "gmm predict needs a folder as --output, and writes csv, json or npz there");
}

static void work(mpi_job *self)
{
    cli_command *command = &self->command;
    bool fits = is_command(command, "gmm fit");
    if (!command->format) /* mpirun gives a rank a terminal, wherever its own output goes */
        command->format = fits ? &CLI_JSON : &CLI_CSV;
    if (command->format == &CLI_SUMMARY)
        command_default(command, "include", "");
    self->ranks.files = command->table_count;
    session_open(&self->session, MPI_PROGRAM, command);
    job_demand(self, &self->session.run, NULL);
    (fits ? job_fit : job_predict)(self);
    session_close(&self->session);
}

int main(int argc, char **argv)
{
    mpi_job self;
    ranks_open(&self.ranks, &argc, &argv);
    fitd_run arguments;
    fitd_run_open(&arguments, NULL, NULL);
    cli_command *command = &self.command;
    if (command_read(&arguments, argc, argv, command) == FITD_OK && !command->wants_help)
        check_use(&arguments, command);
    bool is_wrong = fitd_failed(&arguments), speaks = self.ranks.own == 0;
    if (is_wrong && speaks)
        session_print_wrong_use(MPI_PROGRAM, command, fitd_error_of(&arguments));
    if (!is_wrong && command->wants_help && speaks) {
        puts(HELP);
        if (command->route)
            help_print(stdout, command, MPI_PROGRAM, "FILE...");
    }
    if (!is_wrong && !command->wants_help)
        work(&self);
    fitd_run_close(&arguments);
    ranks_close(&self.ranks);
    return is_wrong ? CLI_WRONG_USE : EXIT_SUCCESS;
}
