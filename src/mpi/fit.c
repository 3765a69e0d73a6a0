/* A fit across ranks. Each file is read by the route's own steps, as a call of its own, and becomes a part of the
 * table. Rank 0 then fits, and finishes the first file's call as if that had held all rows. */
#include "cli/files.h"
#include "cli/progress.h"
#include "cli/wording.h"
#include "mpi/agreement.h"
#include "mpi/job.h"

/* What rank 0 asks of each file, in this order. The last is asked many times. */
enum { READ, TAKE, AGREE, JOIN, FIT };

typedef struct table_file {
    fitd_run scope;
    api_request request;
    api_reply reply;
    api_call call;
    gmm_fitting fitting;
    double effective_rows; /* kept from the call, which would apply it to this file alone */
    fitd_gmm_part *part;
} table_file;

typedef struct joint_fit {
    mpi_job *job;
    table_file **files; /* NULL for another rank's */
} joint_fit;

/* What a file adds to the table, and then what all files have. */
typedef struct file_sizes {
    size_t rows;
    fitd_weight_totals weights;
} file_sizes;

/* On every rank */

static void read_file(const cli_command *command, const char *path, table_file *file, packet *answer)
{
    api_call *call = &file->call;
    if (files_read_request(&file->scope, command, path, &file->request) != FITD_OK ||
        call_open(call, &file->scope, command->route, &file->request, &file->reply) != FITD_OK ||
        gmm_fit_read_options(call, &file->fitting) != FITD_OK ||
        gmm_fit_refuse_per_row(call, &file->fitting) != FITD_OK || call_read_table(call) != FITD_OK)
        return;
    file->effective_rows = call->shared.effective_rows;
    call->shared.effective_rows = 0;
    agreement_report_columns(&call->table, answer);
}

static void take_inputs(fitd_message columns, table_file *file, packet *answer)
{
    if (agreement_apply_columns(&file->scope, columns, &file->call.table) == FITD_OK &&
        gmm_fit_take_inputs(&file->call, &file->fitting) == FITD_OK)
        agreement_report_inputs(&file->fitting, answer);
}

static void agree(fitd_message inputs, table_file *file, packet *answer)
{
    const gmm_fitting *own = &file->fitting;
    if (agreement_apply_inputs(&file->call, inputs, &file->fitting) == FITD_OK)
        packet_put(answer, &(file_sizes){own->data.rows, fitd_gmm_weigh(own->options.row_weights, own->data.rows)}, 1,
                   sizeof(file_sizes));
}

/* `sizes` is of all files before each, and last of all files. */
static void join(const file_sizes *sizes, size_t index, size_t files, table_file *file)
{
    const gmm_fitting *own = &file->fitting;
    const double *weights = own->options.row_weights;
    if (file->effective_rows > 0)
        weights = call_rescale_weights(&file->scope, (double *)weights, own->data.rows, sizes[files].weights.sum,
                                       file->effective_rows);
    file->part = fitd_gmm_part_open(&file->scope,
                                    (fitd_gmm_rows){&own->data, weights, own->options.known_labels, sizes[index].rows});
}

/* The first file's warnings are in the reply, and they cover the columns that all files leave out. */
static void print_warnings(const cli_command *command, const char *path, const fitd_run *run)
{
    for (size_t i = 0; i < fitd_warning_count(run) && !command->quiet; i++) {
        const fitd_warning *warning = fitd_warning_at(run, i);
        if (strcmp(warning->code, "ignored_column") == 0 || strcmp(warning->code, "ignored_option") == 0)
            continue;
        fprintf(stderr, MPI_PROGRAM ": %s: warning: ", path);
        wording_print(stderr, command, "", warning->message);
        fputc('\n', stderr);
    }
}

static fitd_message answer_for_file(fitd_run *run, void *context, size_t index, int topic, fitd_message question)
{
    joint_fit *self = context;
    const cli_command *command = &self->job->command;
    const char *path = command->tables[index];
    table_file *file = self->files[index];
    packet answer = {.run = run};
    fitd_message passed = {0};
    if (topic == READ)
        read_file(command, path, file, &answer);
    else if (topic == TAKE)
        take_inputs(question, file, &answer);
    else if (topic == AGREE)
        agree(question, file, &answer);
    else if (topic == JOIN)
        join((const file_sizes *)question.bytes, index, command->table_count, file);
    else
        fitd_gmm_part_answer(run, file->part, question, &passed);
    job_demand(self->job, run, path);
    job_demand(self->job, &file->scope, path);
    if (topic == JOIN && index > 0)
        print_warnings(command, path, &file->scope);
    return topic == FIT ? passed : (fitd_message){answer.bytes, answer.size};
}

/* On rank 0 */

static fitd_status ask_parts(fitd_run *run, void *context, fitd_message question, fitd_message *answers)
{
    ranks_ask(context, run, FIT, question, answers);
    return FITD_OK;
}

/* Asks, and returns what the answers merge to. */
static fitd_message negotiate(mpi_job *job, int topic, fitd_message question, fitd_message *answers,
                              fitd_status (*merge)(const fitd_message *, size_t, packet *, size_t *))
{
    packet merged = {.run = &job->session.run};
    size_t culprit = 0;
    ranks_ask(&job->ranks, merged.run, topic, question, answers);
    merge(answers, job->ranks.files, &merged, &culprit);
    job_demand(job, merged.run, job->command.tables[culprit]);
    return (fitd_message){merged.bytes, merged.size};
}

/* Makes one table of the files, and returns its sizes. */
static file_sizes join_files(mpi_job *job)
{
    fitd_run *run = &job->session.run;
    size_t files = job->ranks.files;
    fitd_message *answers = fitd_alloc(run, files, sizeof *answers);
    file_sizes *before = fitd_alloc_zero(run, files + 1, sizeof *before);
    job_demand(job, run, NULL);
    fitd_message columns = negotiate(job, READ, (fitd_message){0}, answers, agreement_merge_columns);
    ranks_ask(&job->ranks, run, AGREE, negotiate(job, TAKE, columns, answers, agreement_merge_inputs), answers);
    for (size_t i = 0; i < files; i++) {
        const file_sizes *own = packet_take(&answers[i].bytes, NULL);
        fitd_weight_totals a = before[i].weights, b = own->weights;
        before[i + 1] =
            (file_sizes){before[i].rows + own->rows,
                         {a.sum + b.sum, a.positive_rows + b.positive_rows, a.fractional_rows + b.fractional_rows}};
    }
    ranks_ask(&job->ranks, run, JOIN, (fitd_message){(const char *)before, (files + 1) * sizeof *before}, answers);
    return before[files];
}

static void lead(mpi_job *job, table_file *first)
{
    if (job->command.output)
        files_check_output(&job->session.run, &job->command, job->command.output);
    file_sizes all = join_files(job);
    fitd_gmm_parts parts = {job->ranks.files, all.weights, ask_parts, &job->ranks};
    parts.weights.sum = first->effective_rows > 0 ? first->effective_rows : parts.weights.sum;
    gmm_fitting whole = first->fitting;
    whole.data.rows = all.rows;
    whole.data.values = NULL;
    whole.options.row_weights = NULL;
    whole.options.known_labels = NULL;
    whole.options.parts = &parts;
    progress_begin(&first->scope, &job->command);
    if (gmm_fit_finish(&first->call, &whole) != FITD_OK)
        call_locate_failure(&first->call);
    progress_end();
    job_demand(job, &first->scope, NULL);
    ranks_dismiss(&job->ranks);
    session_deliver(&job->session, &first->reply);
    job_demand(job, &job->session.run, NULL);
}

void job_fit(mpi_job *self)
{
    fitd_run *run = &self->session.run;
    size_t count = self->ranks.files;
    joint_fit fit = {self, fitd_alloc_zero(run, count, sizeof(table_file *))};
    for (size_t i = 0; i < count && !fitd_failed(run); i++) {
        table_file *file = fit.files[i] = ranks_owns(&self->ranks, i) ? fitd_alloc_zero(run, 1, sizeof *file) : NULL;
        if (file)
            fitd_scope_open(&file->scope, run);
    }
    job_demand(self, run, NULL);
    self->ranks.answer = answer_for_file;
    self->ranks.context = &fit;
    if (fit.files[0]) /* this is rank 0 */
        lead(self, fit.files[0]);
    else
        ranks_serve(&self->ranks, run);
    for (size_t i = 0; i < count; i++) {
        if (fit.files[i]) {
            fitd_gmm_part_close(fit.files[i]->part);
            fitd_scope_close(&fit.files[i]->scope, FITD_OK);
        }
    }
}
