/* Reports of columns and inputs, and their merging. A merged result is written as a report is. */
#include "mpi/agreement.h"

#include <math.h>

#include "table/levels.h"

/* Names */

typedef struct name_list {
    size_t count;
    const char **names; /* NULL for a table without names */
} name_list;

static void put_names(packet *to, name_list list)
{
    packet_put_count(to, list.count);
    packet_put_count(to, list.names != NULL);
    for (size_t i = 0; list.names && i < list.count; i++)
        packet_put_text(to, list.names[i]);
}

static name_list take_names(fitd_run *run, const char **at)
{
    name_list list = {.count = packet_take_count(at)};
    bool is_named = packet_take_count(at);
    list.names = is_named ? fitd_alloc(run, list.count, sizeof *list.names) : NULL;
    for (size_t i = 0; is_named && i < list.count; i++) {
        const char *name = packet_take(at, NULL);
        if (list.names)
            list.names[i] = name;
    }
    return list;
}

/* For each of a file's columns, its place among the first file's. NULL on failure. `verb` is "has" or "uses". */
static size_t *match_names(fitd_run *run, name_list first, name_list own, const char *verb)
{
    size_t *places = fitd_alloc(run, own.count, sizeof *places);
    bool *is_taken = fitd_alloc_zero(run, first.count, sizeof *is_taken);
    if (!first.names != !own.names)
        fitd_fail(run, FITD_UNUSABLE, "data", "it has %s header, and the first file has %s; see `header`",
                  own.names ? "a" : "no", own.names ? "none" : "one");
    for (size_t i = 0; i < own.count && !fitd_failed(run); i++) {
        places[i] = i;
        if (!own.names || !first.names)
            continue;
        size_t tried = 0; /* from its own place on, which is nearly always right */
        while (tried < first.count && (is_taken[(i + tried) % first.count] ||
                                       strcmp(first.names[(i + tried) % first.count], own.names[i]) != 0))
            tried++;
        if (tried == first.count) {
            fitd_fail(run, FITD_UNUSABLE, "data",
                      "it %s the column \"%s\", unlike the first file; all files need the same columns", verb,
                      span_show(span_of(own.names[i])).text);
            break;
        }
        places[i] = (i + tried) % first.count;
        is_taken[places[i]] = true;
    }
    for (size_t i = 0; first.names && i < first.count && !fitd_failed(run); i++)
        if (!is_taken[i])
            fitd_fail(run, FITD_UNUSABLE, "data",
                      "the first file %s the column \"%s\", unlike this one; all files need the same columns", verb,
                      span_show(span_of(first.names[i])).text);
    if (own.count != first.count)
        fitd_fail(run, FITD_UNUSABLE, "data", "it %s %zu columns, and the first file %s %zu", verb, own.count, verb,
                  first.count);
    return fitd_failed(run) ? NULL : places;
}

/* Columns */

enum { ROLES = TABLE_ROLE_ID + 1 };

typedef struct column_report {
    size_t rows[ROLES]; /* how many lie in files where it has each role */
    unsigned kinds;
} column_report;

void agreement_report_columns(const table *own, packet *report)
{
    column_report *columns = fitd_alloc_zero(report->run, own->columns, sizeof *columns);
    for (size_t j = 0; columns && j < own->columns; j++) {
        columns[j].rows[own->about[j].role] = own->rows;
        columns[j].kinds = own->about[j].kinds;
    }
    put_names(report, (name_list){own->columns, own->names});
    packet_put(report, columns, own->columns, sizeof *columns);
}

fitd_status agreement_merge_columns(const fitd_message *reports, size_t files, packet *merged, size_t *culprit)
{
    fitd_run *run = merged->run;
    name_list first = take_names(run, &(const char *){reports[0].bytes});
    column_report *all = fitd_alloc_zero(run, first.count, sizeof *all);
    for (size_t file = 0; file < files && !fitd_failed(run); file++) {
        const char *at = reports[file].bytes;
        const size_t *places = match_names(run, first, take_names(run, &at), "has");
        const column_report *own = packet_take(&at, NULL);
        for (size_t j = 0; places && j < first.count; j++) {
            column_report *sum = &all[places[j]];
            sum->kinds |= own[j].kinds;
            /* Row numbers that go on from the first file's look like any other numbers. */
            bool goes_on_counting = file > 0 && sum->rows[TABLE_ROLE_COUNTER] > 0 && sum->rows[TABLE_ROLE_INPUT] == 0;
            for (size_t role = 0; role < ROLES; role++)
                sum->rows[role == TABLE_ROLE_INPUT && goes_on_counting ? TABLE_ROLE_COUNTER : role] +=
                    own[j].rows[role];
        }
        *culprit = file;
    }
    put_names(merged, first);
    packet_put(merged, all, first.count, sizeof *all);
    return fitd_status_of(run);
}

/* The role that it has for most rows. Being empty in some files says nothing. */
static table_role commonest_role(const column_report *column)
{
    table_role best = TABLE_ROLE_EMPTY;
    for (table_role role = 0; role < (table_role)ROLES; role++)
        if (role != TABLE_ROLE_EMPTY && column->rows[role] > (best == TABLE_ROLE_EMPTY ? 0 : column->rows[best]))
            best = role;
    return best;
}

fitd_status agreement_apply_columns(fitd_run *run, fitd_message merged, table *own)
{
    const char *at = merged.bytes;
    const size_t *places = match_names(run, take_names(run, &at), (name_list){own->columns, own->names}, "has");
    const column_report *all = packet_take(&at, NULL);
    for (size_t j = 0; places && j < own->columns; j++) {
        own->about[j].role = commonest_role(&all[places[j]]);
        own->about[j].kinds = all[places[j]].kinds;
    }
    return fitd_status_of(run);
}

/* Levels, which are in order */

static void put_levels(packet *to, const table_classes *levels)
{
    packet_put_count(to, levels->kind);
    packet_put_count(to, levels->count);
    for (size_t i = 0; levels->kind == TABLE_TEXT && i < levels->count; i++)
        packet_put_text(to, levels->texts[i]);
    packet_put(to, levels->kind == TABLE_TEXT ? NULL : levels->numbers, levels->count, sizeof(double));
}

static table_classes take_levels(fitd_run *run, const char **at)
{
    table_classes levels = {.kind = (table_kind)packet_take_count(at)};
    levels.count = packet_take_count(at);
    levels.texts = levels.kind == TABLE_TEXT ? fitd_alloc(run, levels.count, sizeof *levels.texts) : NULL;
    for (size_t i = 0; levels.kind == TABLE_TEXT && i < levels.count; i++) {
        const char *text = packet_take(at, NULL);
        if (levels.texts)
            levels.texts[i] = text;
    }
    levels.numbers = (double *)packet_take(at, NULL);
    return levels;
}

static int compare_levels(const table_classes *a, size_t i, const table_classes *b, size_t j)
{
    if (i == a->count || j == b->count)
        return i == a->count ? 1 : -1;
    return a->kind == TABLE_TEXT ? strcmp(a->texts[i], b->texts[j])
                                 : (a->numbers[i] > b->numbers[j]) - (a->numbers[i] < b->numbers[j]);
}

static void unite_levels(fitd_run *run, const table_classes *own, table_classes *all)
{
    if (own->count == 0 || fitd_failed(run))
        return;
    if (all->count > 0 && all->kind != own->kind) {
        fitd_fail(run, FITD_UNUSABLE, "data", "a column's levels are of another type than in the files before it");
        return;
    }
    table_classes both = {.kind = own->kind};
    if (own->kind == TABLE_TEXT)
        both.texts = fitd_alloc(run, all->count + own->count, sizeof *both.texts);
    else
        both.numbers = fitd_alloc(run, all->count + own->count, sizeof *both.numbers);
    for (size_t i = 0, j = 0; (i < all->count || j < own->count) && !fitd_failed(run); both.count++) {
        int order = compare_levels(all, i, own, j);
        if (both.texts)
            both.texts[both.count] = order < 0 ? all->texts[i] : own->texts[j];
        else if (both.numbers)
            both.numbers[both.count] = order < 0 ? all->numbers[i] : own->numbers[j];
        i += order <= 0;
        j += order >= 0;
    }
    *all = both;
    if (both.count > TABLE_MAX_CLASSES)
        fitd_fail(run, FITD_UNUSABLE, "data", "with this file, a column has more than the %d levels allowed",
                  TABLE_MAX_CLASSES);
}

/* For each of a file's levels, its index among all. */
static int32_t *renumber_levels(fitd_run *run, const table_classes *own, const table_classes *all)
{
    int32_t *indexes = fitd_alloc(run, own->count, sizeof *indexes);
    for (size_t i = 0, j = 0; !fitd_failed(run) && i < own->count; i++) {
        while (compare_levels(all, j, own, i) < 0)
            j++;
        indexes[i] = (int32_t)j;
    }
    return indexes;
}

/* Inputs: their names, each one's levels, and then the known classes */

void agreement_report_inputs(const gmm_fitting *own, packet *report)
{
    put_names(report, (name_list){own->data.columns, own->model.names});
    for (size_t j = 0; j < own->data.columns; j++)
        put_levels(report, &own->model.levels[j]);
    put_levels(report, &own->model.classes);
}

fitd_status agreement_merge_inputs(const fitd_message *reports, size_t files, packet *merged, size_t *culprit)
{
    fitd_run *run = merged->run;
    name_list first = take_names(run, &(const char *){reports[0].bytes});
    table_classes *all = fitd_alloc_zero(run, first.count + 1, sizeof *all);
    for (size_t file = 0; file < files && !fitd_failed(run); file++) {
        const char *at = reports[file].bytes;
        const size_t *places = match_names(run, first, take_names(run, &at), "uses");
        for (size_t j = 0; places && j <= first.count; j++) {
            table_classes own = take_levels(run, &at), *sum = &all[j < first.count ? places[j] : j];
            sum->kind = file == 0 ? own.kind : sum->kind;
            unite_levels(run, &own, sum);
        }
        *culprit = file;
    }
    put_names(merged, first);
    for (size_t j = 0; j <= first.count && !fitd_failed(run); j++)
        put_levels(merged, &all[j]);
    return fitd_status_of(run);
}

static void renumber_column(fitd_run *run, fitd_table *data, size_t column, const table_classes *own,
                            const table_classes *all)
{
    const int32_t *indexes = own->count > 0 ? renumber_levels(run, own, all) : NULL;
    for (size_t row = 0; indexes && !fitd_failed(run) && row < data->rows; row++) {
        double *cell = fitd_row(data, row) + column;
        *cell = isnan(*cell) ? *cell : indexes[(size_t)*cell];
    }
}

static void reorder_columns(fitd_run *run, fitd_table *data, const size_t *places)
{
    size_t settled = 0;
    while (settled < data->columns && places[settled] == settled)
        settled++;
    double *cells = settled < data->columns ? fitd_alloc(run, data->columns, sizeof *cells) : NULL;
    for (size_t row = 0; cells && row < data->rows; row++) {
        memcpy(cells, fitd_row(data, row), data->columns * sizeof *cells);
        for (size_t j = 0; j < data->columns; j++)
            fitd_row(data, row)[places[j]] = cells[j];
    }
}

static void adopt_classes(fitd_run *run, table_classes all, gmm_fitting *own)
{
    const table_classes *before = &own->model.classes;
    const int32_t *indexes = renumber_levels(run, before, &all);
    all.labels = all.count == 0   ? NULL
                 : before->labels ? before->labels
                                  : fitd_alloc(run, own->data.rows, sizeof *all.labels);
    for (size_t row = 0; all.labels && !fitd_failed(run) && row < own->data.rows; row++)
        all.labels[row] = before->labels && before->labels[row] >= 0 ? indexes[before->labels[row]] : -1;
    own->model.classes = all;
    own->options.classes = all.count;
    own->options.known_labels = all.labels;
}

/* Names stay as they were. Only the first file's are read again, and its order has not changed. */
fitd_status agreement_apply_inputs(api_call *call, fitd_message merged, gmm_fitting *own)
{
    fitd_run *run = call->run;
    size_t columns = own->data.columns;
    const char *at = fitd_copy(run, merged.bytes, merged.size, 1);
    table_classes *all = fitd_alloc(run, columns, sizeof *all);
    const size_t *places =
        at && all ? match_names(run, take_names(run, &at), (name_list){columns, own->model.names}, "uses") : NULL;
    if (!places)
        return fitd_status_of(run);
    for (size_t j = 0; j < columns; j++)
        all[j] = take_levels(run, &at);
    for (size_t j = 0; j < columns; j++)
        renumber_column(run, &own->data, j, &own->model.levels[j], &all[places[j]]);
    reorder_columns(run, &own->data, places);
    own->model.levels = call->inputs.levels = all;
    own->data.levels = table_level_counts(run, all, columns);
    adopt_classes(run, take_levels(run, &at), own);
    return fitd_status_of(run);
}
