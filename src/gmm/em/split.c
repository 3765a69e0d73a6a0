/* Asking a table's parts, and merging what they answer. */
#include "gmm/em/split.h"

#include <string.h>

/* One question and its answers, which last until it is closed. */
typedef struct exchange {
    fitd_run scope;
    const fitd_gmm_parts *parts;
    packet question;
    size_t count;         /* of the answers: 0 after a failure */
    const char **answers; /* where each is being read */
} exchange;

static packet *exchange_open(exchange *self, fitd_run *run, const weighted_table *table, split_question kind)
{
    fitd_scope_open(&self->scope, run);
    self->parts = table->parts;
    self->question = (packet){.run = &self->scope};
    packet_put_count(&self->question, kind);
    packet_put_count(&self->question, table->view);
    return &self->question;
}

static void exchange_ask(exchange *self)
{
    fitd_run *run = &self->scope;
    const fitd_gmm_parts *parts = self->parts;
    fitd_message *answers = fitd_alloc(run, parts->count, sizeof *answers);
    self->answers = fitd_alloc(run, parts->count, sizeof *self->answers);
    fitd_message question = {self->question.bytes, self->question.size};
    self->count = !fitd_failed(run) && parts->ask(run, parts->context, question, answers) == FITD_OK ? parts->count : 0;
    for (size_t i = 0; i < self->count; i++)
        self->answers[i] = answers[i].bytes;
}

static fitd_status exchange_close(exchange *self)
{
    return fitd_scope_close(&self->scope, fitd_status_of(&self->scope));
}

static double take_number(const char **at)
{
    return *(const double *)packet_take(at, NULL);
}

/* Rows */

static split_rows take_rows(const char **at)
{
    split_rows rows = {.count = packet_take_count(at)};
    rows.cells = (double *)packet_take(at, NULL);
    rows.weights = (double *)packet_take(at, NULL);
    rows.labels = (int32_t *)packet_take(at, NULL);
    rows.places = (size_t *)packet_take(at, NULL);
    return rows;
}

/* Asks, and makes one table of the rows in the answers. Either all of those have weights or none has, and so for
 * labels. */
static fitd_status gather_rows(exchange *self, fitd_run *owner, size_t columns, weighted_table *result)
{
    exchange_ask(self);
    if (self->count == 0)
        return fitd_status_of(&self->scope);
    fitd_run *run = &self->scope;
    size_t count = 0;
    split_rows part = {0};
    for (size_t i = 0; i < self->count; i++) {
        part = take_rows(&(const char *){self->answers[i]});
        count += part.count;
    }
    fitd_table shape = {count, columns, fitd_alloc(run, count, columns * sizeof(double)), NULL};
    fitd_table *data = fitd_copy(run, &shape, 1, sizeof shape);
    double *weights = part.weights ? fitd_alloc(run, count, sizeof *weights) : NULL;
    int32_t *labels = part.labels ? fitd_alloc(run, count, sizeof *labels) : NULL;
    for (size_t i = 0, next = 0; i < self->count && !fitd_failed(run); i++) {
        part = take_rows(&self->answers[i]);
        for (size_t row = 0; row < part.count; row++) {
            size_t place = part.places ? part.places[row] : next++;
            memcpy(fitd_row(data, place), part.cells + row * columns, columns * sizeof(double));
            if (weights)
                weights[place] = part.weights[row];
            if (labels)
                labels[place] = part.labels[row];
        }
    }
    void *blocks[] = {shape.values, data, weights, labels};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        if (blocks[i])
            fitd_keep(owner, blocks[i]);
    *result = (weighted_table){.data = data, .weights = weights, .labels = labels};
    return fitd_status_of(run);
}

/* The tiles belong to `run`, which gets any failure. */
static fitd_status gather_tiles(exchange *self, fitd_run *run, size_t count, tiles *rows)
{
    weighted_table table = {0};
    size_t *columns = fitd_alloc(&self->scope, count, sizeof *columns);
    for (size_t j = 0; columns && j < count; j++)
        columns[j] = j;
    if (gather_rows(self, &self->scope, count, &table) == FITD_OK)
        tiles_build(run, &table, true, columns, count, rows);
    exchange_close(self);
    return fitd_status_of(run);
}

fitd_status split_fetch(fitd_run *run, const weighted_table *table, const size_t *rows, size_t count,
                        weighted_table *result)
{
    exchange own;
    packet_put(exchange_open(&own, run, table, SPLIT_FETCH), rows, count, sizeof *rows);
    gather_rows(&own, run, table->data->columns, result);
    return exchange_close(&own);
}

fitd_status split_count_distinct(fitd_run *run, const row_source *self, size_t enough, size_t *distinct)
{
    exchange own;
    tiles rows;
    packet_put_count(exchange_open(&own, run, &self->table, SPLIT_DISTINCT), enough);
    if (gather_tiles(&own, run, self->rows.columns, &rows) != FITD_OK)
        return fitd_status_of(run);
    tiles_count_distinct(run, &rows, enough, distinct, NULL);
    tiles_free(&rows);
    return fitd_status_of(run);
}

fitd_status split_sample(fitd_run *run, const row_source *self, const subsample_plan *plan, tiles *sample)
{
    exchange own;
    packet *question = exchange_open(&own, run, &self->table, SPLIT_SAMPLE);
    packet_put(question, plan, 1, sizeof *plan);
    packet_put(question, plan ? plan->summary : NULL, plan ? plan->columns : 0, sizeof(column_summary));
    packet_put(question, &self->total_weight, 1, sizeof(double));
    return gather_tiles(&own, run, self->rows.columns, sample);
}

/* Columns */

static fitd_status merge_moments(fitd_run *run, const weighted_table *table, column_summary *summary)
{
    exchange own;
    size_t columns = table->data->columns;
    exchange_open(&own, run, table, SPLIT_DESCRIBE);
    exchange_ask(&own);
    memset(summary, 0, columns * sizeof *summary);
    for (size_t i = 0; i < own.count; i++) {
        const column_summary *part = packet_take(&own.answers[i], NULL);
        for (size_t j = 0; j < columns; j++)
            summary_merge(&part[j], &summary[j]);
    }
    return exchange_close(&own) == FITD_OK ? summary_check(run, summary, columns) : fitd_status_of(run);
}

static void tally_all_parts(fitd_run *run, const weighted_table *table, size_t column, const column_summary *summary,
                            value_tally *tally)
{
    exchange own;
    packet *question = exchange_open(&own, run, table, SPLIT_TALLY);
    packet_put_count(question, column);
    packet_put(question, summary, 1, sizeof *summary);
    exchange_ask(&own);
    tally_begin(tally, summary->low, summary->high);
    for (size_t i = 0, bytes; i < own.count; i++) {
        const double *values = packet_take(&own.answers[i], &bytes), *rows = packet_take(&own.answers[i], NULL);
        tally_add(tally, values, rows, bytes / sizeof *values);
    }
    exchange_close(&own);
}

/* It looks at the very rows that one process would, and so finds the same facts. */
static fitd_status study_values(fitd_run *scope, fitd_run *owner, const weighted_table *table, column_summary *summary)
{
    size_t rows = table->data->rows, *chosen = fitd_alloc(scope, TALLY_MOST_ROWS, sizeof *chosen);
    value_tally tally;
    weighted_table seen;
    if (tally_make(scope, rows, &tally) != FITD_OK ||
        split_fetch(scope, table, chosen, tally_choose_rows(rows, chosen), &seen) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t j = 0; j < table->data->columns && !fitd_failed(scope); j++) {
        if (fitd_levels(table->data, j) > 0)
            continue;
        tally_begin(&tally, summary[j].low, summary[j].high);
        tally_add_rows(scope, &seen, j, &tally);
        if (tally_needs_all_rows(&tally, rows))
            tally_all_parts(scope, table, j, &summary[j], &tally);
        tally_sort(&tally);
        if (values_study(scope, &tally, &summary[j].values) == FITD_OK && summary[j].values.lattice)
            fitd_keep(owner, summary[j].values.lattice);
    }
    return fitd_status_of(scope);
}

fitd_status split_describe(fitd_run *run, const weighted_table *table, column_summary *summary)
{
    if (merge_moments(run, table, summary) != FITD_OK)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, study_values(&scope, run, table, summary));
}

double split_residual_squares(fitd_run *run, const row_source *self, size_t column, double level, const double *slopes,
                              size_t count, const column_summary *summary, bool *lacks_inputs)
{
    exchange own;
    packet *question = exchange_open(&own, run, &self->table, SPLIT_RESIDUAL);
    packet_put_count(question, column);
    packet_put(question, &level, 1, sizeof level);
    packet_put(question, slopes, count, sizeof *slopes);
    packet_put(question, summary, count, sizeof *summary);
    exchange_ask(&own);
    double squares = 0;
    for (size_t i = 0; i < own.count; i++) {
        squares += take_number(&own.answers[i]);
        *lacks_inputs |= packet_take_count(&own.answers[i]) != 0;
    }
    exchange_close(&own);
    return squares;
}

/* Views */

fitd_status split_reset(fitd_run *run, const weighted_table *table)
{
    exchange own;
    exchange_open(&own, run, table, SPLIT_RESET);
    exchange_ask(&own);
    return exchange_close(&own);
}

fitd_status split_encode(fitd_run *run, const weighted_table *table, const fitd_gmm *form, double *log_jacobian)
{
    exchange own;
    packet *question = exchange_open(&own, run, table, SPLIT_ENCODE);
    size_t wide = form->projection.columns;
    packet_put(question, form, 1, sizeof *form);
    packet_put(question, form->about, form->table_columns, sizeof *form->about);
    for (size_t j = 0; j < form->table_columns; j++)
        packet_put(question, form->about[j].values, form->about[j].count, sizeof(double));
    packet_put(question, form->first_levels, form->categories + 1, sizeof *form->first_levels);
    packet_put(question, form->projection.centres, wide, sizeof(double));
    packet_put(question, form->projection.scales, wide, sizeof(double));
    packet_put(question, form->projection.axes, wide * form->columns, sizeof(double));
    exchange_ask(&own);
    *log_jacobian = 0;
    for (size_t i = 0; i < own.count; i++)
        *log_jacobian += take_number(&own.answers[i]);
    return exchange_close(&own);
}

fitd_status split_load(fitd_run *run, const weighted_table *table, const size_t *columns, size_t count,
                       split_sizes *sizes)
{
    exchange own;
    packet_put(exchange_open(&own, run, table, SPLIT_LOAD), columns, count, sizeof *columns);
    exchange_ask(&own);
    *sizes = (split_sizes){.allows_float32 = true};
    for (size_t i = 0; i < own.count; i++) {
        const split_sizes *part = packet_take(&own.answers[i], NULL);
        sizes->count += part->count;
        sizes->complete += part->complete;
        sizes->total_weight += part->total_weight;
        sizes->allows_float32 &= part->allows_float32;
    }
    return exchange_close(&own);
}

void split_take_widths(fitd_run *run, const row_source *self, size_t column, const value_facts *facts)
{
    exchange own;
    packet *question = exchange_open(&own, run, &self->table, SPLIT_WIDTHS);
    packet_put_count(question, column);
    packet_put(question, facts->lattice, facts->lattice_count, 2 * sizeof(double));
    exchange_ask(&own);
    exchange_close(&own);
}

/* Passes */

fitd_status split_reduce(fitd_run *run, const row_source *self, const pass_request *request, bool complete_rows,
                         statistics *result)
{
    const mixture *at = request->mixture;
    const fitd_gmm *model = &at->model, *centres = request->centres;
    exchange own;
    packet *question = exchange_open(&own, run, &self->table, SPLIT_REDUCE);
    packet_put(question,
               &(split_pass){*model, at->for_missing, request->float32 != NULL, complete_rows, request->for_entropy}, 1,
               sizeof(split_pass));
    packet_put(question, model->weights, model_doubles(model), sizeof(double));
    packet_put(question, at->offsets, at->bytes, 1);
    packet_put(question, centres == model ? NULL : centres->means, model->components * model->columns, sizeof(double));
    exchange_ask(&own);
    *result = (statistics){.sums = memset(result->sums, 0, result->size * sizeof(double)), .size = result->size};
    for (size_t i = 0; i < own.count; i++) {
        const statistics *part = packet_take(&own.answers[i], NULL);
        const double *sums = packet_take(&own.answers[i], NULL);
        result->totals.log_likelihood += part->totals.log_likelihood;
        result->totals.ambiguity += part->totals.ambiguity;
        result->totals.entropy += part->totals.entropy;
        result->error += part->error;
        for (size_t j = 0; j < result->size; j++)
            result->sums[j] += sums[j];
    }
    return exchange_close(&own);
}
