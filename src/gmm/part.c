/* One part of a table, answering the questions of em/split.h from a row source of its own. */
#include <string.h>

#include "gmm/em/split.h"
#include "gmm/prepare/representation.h"

enum { LEAST_SAMPLE = 16 }; /* so that a small part has some of its farthest rows in the sample too */

typedef struct part_view {
    fitd_run scope; /* owns all that the view has made */
    fitd_gmm form;  /* all zero unless the rows are encoded */
    weighted_table table;
    row_source source;
} part_view;

struct fitd_gmm_part {
    fitd_run *run;
    fitd_gmm_rows rows;
    bool has_missing; /* of the table as it was given */
    part_view views[SPLIT_VIEWS];
};

typedef struct answering {
    fitd_run *run;
    fitd_gmm_part *part;
    part_view *view;
    fitd_message question;
    const char *at; /* in the question */
    packet answer;
} answering;

/* Views */

static void open_view(fitd_gmm_part *part, part_view *view)
{
    fitd_scope_open(&view->scope, part->run);
    view->form = (fitd_gmm){0};
    view->table =
        (weighted_table){.data = part->rows.data, .weights = part->rows.row_weights, .labels = part->rows.known_labels};
    view->source = source_of_table(&view->table, part->has_missing);
}

fitd_gmm_part *fitd_gmm_part_open(fitd_run *run, fitd_gmm_rows rows)
{
    fitd_gmm_part *part = fitd_alloc_zero(run, 1, sizeof *part);
    if (!part)
        return NULL;
    part->run = run;
    part->rows = rows;
    for (size_t i = 0; i < SPLIT_VIEWS; i++)
        open_view(part, &part->views[i]);
    return part;
}

void fitd_gmm_part_close(fitd_gmm_part *part)
{
    for (size_t i = 0; part && i < SPLIT_VIEWS; i++)
        fitd_scope_close(&part->views[i].scope, FITD_OK);
    fitd_free(part);
}

static void reset(answering *self)
{
    fitd_scope_close(&self->view->scope, FITD_OK);
    open_view(self->part, self->view);
}

/* The form points into a copy of the question, which the view keeps. */
static void encode(answering *self)
{
    reset(self);
    part_view *view = self->view;
    size_t size = (size_t)(self->question.bytes + self->question.size - self->at);
    const char *at = fitd_copy(&view->scope, self->at, size, 1);
    if (!at)
        return;
    fitd_gmm *form = &view->form;
    *form = *(const fitd_gmm *)packet_take(&at, NULL);
    fitd_gmm_column *about = (fitd_gmm_column *)packet_take(&at, NULL);
    for (size_t j = 0; j < form->table_columns; j++)
        about[j].values = packet_take(&at, NULL);
    form->about = about;
    form->first_levels = packet_take(&at, NULL);
    form->projection.centres = (double *)packet_take(&at, NULL);
    form->projection.scales = (double *)packet_take(&at, NULL);
    form->projection.axes = (double *)packet_take(&at, NULL);
    double log_jacobian = 0;
    weighted_table given = view->table;
    representation_encode(&view->scope, &given, form, &view->table, &log_jacobian);
    packet_put(&self->answer, &log_jacobian, 1, sizeof log_jacobian);
}

static void describe(answering *self)
{
    part_view *view = self->view;
    size_t columns = view->table.data->columns;
    column_summary *summary = fitd_alloc(self->run, columns, sizeof *summary);
    bool has_missing = false;
    if (summary)
        summary_measure(self->run, &view->table, summary, &has_missing);
    view->source = source_of_table(&view->table, has_missing);
    if (!view->form.about)
        self->part->has_missing = has_missing;
    packet_put(&self->answer, summary, columns, sizeof *summary);
}

static void load(answering *self)
{
    size_t bytes;
    const size_t *columns = packet_take(&self->at, &bytes);
    row_source *source = &self->view->source;
    if (source_load(&self->view->scope, source, columns, bytes / sizeof *columns) == FITD_OK)
        packet_put(&self->answer,
                   &(split_sizes){source->count, source->complete, source->total_weight, source_allows_float32(source)},
                   1, sizeof(split_sizes));
}

static void take_widths(answering *self)
{
    size_t column = packet_take_count(&self->at), bytes;
    value_facts facts = {.lattice = (double *)packet_take(&self->at, &bytes)};
    facts.lattice_count = bytes / (2 * sizeof(double));
    source_take_widths(self->run, &self->view->source, column, &facts);
}

/* Rows */

static split_rows make_rows(fitd_run *run, size_t room, size_t columns, bool weighted, bool labelled)
{
    return (split_rows){.cells = fitd_alloc(run, room, columns * sizeof(double)),
                        .weights = weighted ? fitd_alloc(run, room, sizeof(double)) : NULL,
                        .labels = labelled ? fitd_alloc(run, room, sizeof(int32_t)) : NULL};
}

static void add_row(split_rows *rows, size_t columns, const double *cells, size_t stride, double weight, int32_t label)
{
    for (size_t j = 0; j < columns; j++)
        rows->cells[rows->count * columns + j] = cells[j * stride];
    if (rows->weights)
        rows->weights[rows->count] = weight;
    if (rows->labels)
        rows->labels[rows->count] = label;
    rows->count++;
}

static void put_rows(packet *answer, const split_rows *rows, size_t columns)
{
    packet_put_count(answer, rows->count);
    packet_put(answer, rows->cells, rows->count * columns, sizeof *rows->cells);
    packet_put(answer, rows->weights, rows->count, sizeof *rows->weights);
    packet_put(answer, rows->labels, rows->count, sizeof *rows->labels);
    packet_put(answer, rows->places, rows->count, sizeof *rows->places);
}

/* The first `count` rows, unless `indexes` names others. */
static void put_tiles(answering *self, const tiles *from, const size_t *indexes, size_t count)
{
    split_rows rows = make_rows(self->run, count, from->columns, from->weights, from->labels);
    for (size_t i = 0; i < count && !fitd_failed(self->run); i++) {
        size_t row = indexes ? indexes[i] : i;
        add_row(&rows, from->columns, tiles_row(from, row), TILE_ROWS, tiles_row_weight(from, row),
                from->labels ? from->labels[row] : -1);
    }
    put_rows(&self->answer, &rows, from->columns);
}

static void fetch(answering *self)
{
    const weighted_table *table = &self->view->table;
    size_t bytes, own = 0, first = self->part->rows.first_row, columns = table->data->columns;
    const size_t *wanted = packet_take(&self->at, &bytes);
    size_t count = bytes / sizeof *wanted, *places = fitd_alloc(self->run, count, sizeof *places);
    for (size_t i = 0; places && i < count; i++)
        if (wanted[i] >= first && wanted[i] - first < table->data->rows)
            places[own++] = i;
    split_rows rows = make_rows(self->run, own, columns, table->weights, false);
    rows.places = places;
    for (size_t i = 0; i < own && !fitd_failed(self->run); i++) {
        size_t row = wanted[places[i]] - first;
        add_row(&rows, columns, fitd_row(table->data, row), 1, table_row_weight(table, row), -1);
    }
    put_rows(&self->answer, &rows, columns);
}

static void list_distinct(answering *self)
{
    const tiles *rows = &self->view->source.rows;
    size_t enough = packet_take_count(&self->at), count, *firsts = fitd_alloc(self->run, enough, sizeof *firsts);
    if (firsts && tiles_count_distinct(self->run, rows, enough, &count, firsts) == FITD_OK)
        put_tiles(self, rows, firsts, count);
}

/* Each part is a stratum, which gets its weight's share of the sample, and random numbers of its own. */
static void draw_sample(answering *self)
{
    const row_source *source = &self->view->source;
    const subsample_plan *whole = packet_take(&self->at, NULL);
    subsample_plan plan = whole ? *whole : (subsample_plan){0};
    plan.summary = packet_take(&self->at, NULL);
    double share = source->total_weight / *(const double *)packet_take(&self->at, NULL);
    plan.size = (size_t)fmax(round(share * (double)plan.size), LEAST_SAMPLE);
    plan.seed += self->part->rows.first_row;
    tiles sample;
    if (source_sample(self->run, source, whole ? &plan : NULL, &sample) == FITD_OK)
        put_tiles(self, &sample, NULL, sample.count);
}

/* Sums */

static void tally_values(answering *self)
{
    size_t column = packet_take_count(&self->at);
    const column_summary *summary = packet_take(&self->at, NULL);
    value_tally tally;
    if (tally_make(self->run, self->view->table.data->rows, &tally) != FITD_OK)
        return;
    tally_begin(&tally, summary->low, summary->high);
    tally_add_rows(self->run, &self->view->table, column, &tally);
    packet_put(&self->answer, tally.values, tally.count, sizeof *tally.values);
    packet_put(&self->answer, tally.rows, tally.count, sizeof *tally.rows);
}

static void sum_residuals(answering *self)
{
    size_t column = packet_take_count(&self->at), bytes;
    const double *level = packet_take(&self->at, NULL), *slopes = packet_take(&self->at, &bytes);
    const column_summary *summary = packet_take(&self->at, NULL);
    bool lacks_inputs = false;
    double squares = source_residual_squares(self->run, &self->view->source, column, *level, slopes,
                                             bytes / sizeof *slopes, summary, &lacks_inputs);
    packet_put(&self->answer, &squares, 1, sizeof squares);
    packet_put_count(&self->answer, lacks_inputs);
}

/* The factors come with the parameters, since under a prior they do not follow from those alone. */
static fitd_status take_mixture(answering *self, const split_pass *pass, mixture *result)
{
    fitd_gmm like = pass->model;
    like.about = self->view->form.about;
    like.first_levels = self->view->form.first_levels;
    like.projection = self->view->form.projection;
    if (mixture_make(self->run, &like, like.structure, like.components, pass->for_missing, result) != FITD_OK)
        return fitd_status_of(self->run);
    memcpy(result->model.weights, packet_take(&self->at, NULL), model_doubles(&result->model) * sizeof(double));
    memcpy(result->offsets, packet_take(&self->at, NULL), result->bytes);
    return FITD_OK;
}

static void make_pass(answering *self)
{
    fitd_run *run = self->run;
    const row_source *source = &self->view->source;
    const split_pass *pass = packet_take(&self->at, NULL);
    mixture at;
    float32 shortened;
    statistics result = {0};
    if (take_mixture(self, pass, &at) != FITD_OK || statistics_make(run, &at.model, &result) != FITD_OK ||
        (pass->in_float32 && float32_make(run, &at.model, 0, &shortened) != FITD_OK))
        return;
    fitd_gmm centres = at.model;
    centres.means = (double *)packet_take(&self->at, NULL);
    pass_request request = {&at, centres.means ? &centres : &at.model, pass->in_float32 ? &shortened : NULL,
                            .for_entropy = pass->for_entropy};
    request.space = fitd_alloc(run, pass_space_bytes(&at, request.float32), 1);
    if (pass->complete_rows && source->complete == 0)
        memset(result.sums, 0, result.size * sizeof(double));
    else if (request.space)
        (pass->complete_rows ? source_reduce_complete : source_reduce)(run, source, &request, &result);
    packet_put(&self->answer, &result, 1, sizeof result);
    packet_put(&self->answer, result.sums, result.size, sizeof(double));
}

fitd_status fitd_gmm_part_answer(fitd_run *run, fitd_gmm_part *part, fitd_message question, fitd_message *answer)
{
    static void (*const ANSWERS[SPLIT_QUESTIONS])(answering *) = {
        [SPLIT_RESET] = reset,        [SPLIT_ENCODE] = encode,          [SPLIT_DESCRIBE] = describe,
        [SPLIT_FETCH] = fetch,        [SPLIT_TALLY] = tally_values,     [SPLIT_LOAD] = load,
        [SPLIT_WIDTHS] = take_widths, [SPLIT_DISTINCT] = list_distinct, [SPLIT_RESIDUAL] = sum_residuals,
        [SPLIT_SAMPLE] = draw_sample, [SPLIT_REDUCE] = make_pass,
    };
    answering self = {.run = run, .part = part, .question = question, .at = question.bytes, .answer = {.run = run}};
    size_t kind = packet_take_count(&self.at);
    self.view = &part->views[packet_take_count(&self.at)];
    ANSWERS[kind](&self);
    if (fitd_failed(&self.view->scope))
        *fitd_error_of(run) = *fitd_error_of(&self.view->scope);
    *answer = (fitd_message){self.answer.bytes, self.answer.size};
    return fitd_status_of(run);
}
