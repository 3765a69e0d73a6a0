/* Columns as numbers, as weights, or as the matrix of a fit. */
#include "table/take.h"

#include "table/cell.h"
#include "table/levels.h"
#include "table/refuse.h"

fitd_status table_check_length(fitd_run *run, const table *array, const table *data)
{
    if (array->rows == data->rows)
        return FITD_OK;
    return fitd_fail_as(run, FITD_UNUSABLE, "wrong_length", array->field,
                        "%s has %zu value%s and the data has %zu row%s; give one value for each row", array->field,
                        array->rows, array->rows == 1 ? "" : "s", data->rows, data->rows == 1 ? "" : "s");
}

fitd_status table_take_numbers(fitd_run *run, const table *self, size_t column, const char *field,
                               table_missing missing, double **values)
{
    unsigned refused = TABLE_NOT_NUMBERS | (missing == TABLE_REFUSE_MISSING ? TABLE_MISSING : 0);
    if (table_check_cells(run, self, &column, 1, refused, field) != FITD_OK)
        return fitd_status_of(run);
    *values = fitd_alloc(run, self->rows, sizeof **values);
    for (size_t row = 0; *values && row < self->rows; row++)
        (*values)[row] = table_cell(self, row, column);
    return fitd_status_of(run);
}

fitd_status table_take_weights(fitd_run *run, const table *self, size_t column, const char *field, double **values)
{
    if (table_take_numbers(run, self, column, field, TABLE_REFUSE_MISSING, values) != FITD_OK)
        return fitd_status_of(run);
    bool any = false;
    for (size_t row = 0; row < self->rows; row++) {
        double weight = table_cell(self, row, column);
        if (weight < 0)
            return table_refuse_cell(run, self, row, column, "bad_cell", field,
                                     "is negative; a weight must be 0 or more");
        any |= weight > 0;
    }
    return any ? FITD_OK : fitd_fail(run, FITD_UNUSABLE, field, "every weight is zero; at least one must be positive");
}

typedef struct copying {
    const table *from;
    const table_selection *chosen;
    const fitd_table *to;
    fitd_blocks blocks;
} copying;

static bool is_plain(const table_selection *chosen, size_t input)
{
    if (chosen->indexes[input] == FITD_NONE)
        return false;
    return !chosen->levels || (chosen->levels[input].count == 0 && chosen->levels[input].kind == TABLE_NUMBER);
}

static double input_cell(const copying *work, size_t row, size_t input)
{
    if (work->chosen->indexes[input] == FITD_NONE)
        return NAN;
    const int32_t *labels = work->chosen->levels ? work->chosen->levels[input].labels : NULL;
    if (labels)
        return labels[row] < 0 ? NAN : (double)labels[row];
    double cell = table_cell(work->from, row, work->chosen->indexes[input]);
    return cell_has_truth(cell) ? cell_is_true(cell) : cell;
}

static fitd_status copy_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scope, (void)scratch;
    const copying *work = context;
    for (size_t row = fitd_block_begin(work->blocks, index); row < fitd_block_end(work->blocks, index); row++) {
        double *to = fitd_row(work->to, row);
        for (size_t i = 0; i < work->to->columns; i++)
            to[i] = input_cell(work, row, i);
    }
    return FITD_OK;
}

static bool is_whole_table(const table *self, const table_selection *chosen)
{
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->indexes[i] != i || !is_plain(chosen, i))
            return false;
    return chosen->count == self->columns;
}

fitd_status table_check_inputs(fitd_run *run, const table *self, const table_selection *chosen, table_missing missing)
{
    size_t *plain = fitd_alloc(run, chosen->count, sizeof *plain), count = 0;
    unsigned gaps = missing == TABLE_REFUSE_MISSING ? TABLE_MISSING : 0;
    for (size_t i = 0; i < chosen->count && !fitd_failed(run); i++) {
        if (is_plain(chosen, i))
            plain[count++] = chosen->indexes[i];
        else if (gaps && chosen->indexes[i] != FITD_NONE)
            table_check_cells(run, self, &chosen->indexes[i], 1, gaps, self->field);
    }
    if (!fitd_failed(run))
        table_check_cells(run, self, plain, count, TABLE_NOT_NUMBERS | gaps, self->field);
    fitd_free(plain);
    return fitd_status_of(run);
}

fitd_status table_take_matrix(fitd_run *run, table *self, const table_selection *chosen, table_missing missing,
                              fitd_table *matrix)
{
    enum { CELLS_IN_A_BLOCK = 1 << 16, MOST_BLOCKS = 4096 };
    if (table_check_inputs(run, self, chosen, missing) != FITD_OK)
        return fitd_status_of(run);
    *matrix =
        (fitd_table){self->rows, chosen->count, self->cells, table_level_counts(run, chosen->levels, chosen->count)};
    if (!is_whole_table(self, chosen)) {
        matrix->values = fitd_alloc(run, self->rows * chosen->count, sizeof(double));
        copying work = {self, chosen, matrix, fitd_cut(self->rows, CELLS_IN_A_BLOCK / self->columns + 1, MOST_BLOCKS)};
        if (fitd_failed(run) || fitd_parallel(run, work.blocks.count, 0, copy_block, &work) != FITD_OK)
            return fitd_status_of(run);
        fitd_free(self->cells);
    }
    for (size_t i = 0; chosen->levels && i < chosen->count; i++) {
        fitd_free(chosen->levels[i].labels);
        chosen->levels[i].labels = NULL;
    }
    self->cells = NULL;
    return fitd_status_of(run);
}
