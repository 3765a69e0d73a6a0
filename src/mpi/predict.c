/* Predictions need nothing from other ranks: each file goes through the route alone. */
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

#include "cli/files.h"
#include "mpi/job.h"
#include "table/span_set.h"

/* FOLDER/part-1.csv.gz becomes OUTPUT/part-1.npz, or the like. NULL if there is no memory. */
static char *result_path(fitd_run *run, const cli_command *command, const char *input)
{
    span name = span_of(basename(input));
    if (name.size > strlen(".gz") && strcmp(span_end(name) - strlen(".gz"), ".gz") == 0)
        name.size -= strlen(".gz");
    const char *dot = memrchr(name.bytes, '.', name.size);
    /* Digits after a dot number the file, and are no extension. */
    if (dot && dot > name.bytes && strspn(dot + 1, "0123456789") == 0)
        name = span_between(name.bytes, dot);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.*s.%s", command->output, (int)name.size, name.bytes, command->format->name);
    return span_copy(run, span_of(path));
}

/* Every rank checks every path, so that none writes before a clash is found. */
static fitd_status list_results(fitd_run *run, const cli_command *command, char **paths)
{
    if (mkdir(command->output, ACCESSPERMS) != 0 && errno != EEXIST)
        return fitd_fail_as(run, FITD_UNUSABLE, "file", NULL, "cannot make %s: %s", command->output, strerror(errno));
    span_set seen = {0};
    for (size_t i = 0; i < command->table_count && !fitd_failed(run); i++) {
        paths[i] = result_path(run, command, command->tables[i]);
        if (paths[i] && files_check_output(run, command, paths[i]) == FITD_OK &&
            span_set_add(run, &seen, span_of(paths[i])) < i)
            fitd_fail_as(run, FITD_UNUSABLE, "file", NULL,
                         "two files would both be written to %s; give them different names", paths[i]);
    }
    return fitd_status_of(run);
}

static void predict_file(mpi_job *self, const char *input, const char *output)
{
    const cli_command *command = &self->command;
    fitd_run scope;
    fitd_scope_open(&scope, &self->session.run);
    api_request request;
    api_reply reply = {0};
    if (files_read_request(&scope, command, input, &request) == FITD_OK &&
        api_serve(&scope, command->route, &request, &reply) == FITD_OK)
        files_write_reply(&scope, &reply, output);
    job_demand(self, &scope, input);
    if (*reply.warnings && !command->quiet)
        fprintf(stderr, MPI_PROGRAM ": %s: warnings: %s\n", input, reply.warnings);
    fitd_forget_warnings(&scope);
    fitd_scope_close(&scope, FITD_OK);
}

void job_predict(mpi_job *self)
{
    fitd_run *run = &self->session.run;
    const cli_command *command = &self->command;
    char **paths = fitd_alloc_zero(run, command->table_count, sizeof *paths);
    if (paths)
        list_results(run, command, paths);
    job_demand(self, run, NULL);
    for (size_t file = 0; paths && file < command->table_count; file++)
        if (ranks_owns(&self->ranks, file))
            predict_file(self, command->tables[file], paths[file]);
}
