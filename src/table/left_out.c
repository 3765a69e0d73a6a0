/* Choosing and taking the columns that a fit leaves out. Nobody asked for any one of them, so none is warned of. */
#include "table/left_out.h"

#include "table/cell.h"
#include "table/levels.h"
#include "table/span_set.h"

enum { ROWS_BETWEEN_CHECKS = 1 << 12 };

static bool is_worth_reporting(const table_column *about)
{
    return about->role == TABLE_ROLE_BOOLEAN || about->role == TABLE_ROLE_TEXT ||
           (about->role == TABLE_ROLE_INPUT && !about->doubt);
}

static fitd_status choose(fitd_run *scope, const table *self, const table_selection *inputs, const bool *used,
                          table_selection *chosen)
{
    table_use *uses = fitd_alloc(scope, self->columns, sizeof *uses);
    span_set names = {0};
    for (size_t i = 0; inputs->names && i < inputs->count && !fitd_failed(scope); i++)
        span_set_add(scope, &names, span_of(inputs->names[i]));
    for (size_t column = 0; column < self->columns && !fitd_failed(scope); column++) {
        size_t known = names.count;
        table_role role = self->about[column].role;
        if (used[column] || !is_worth_reporting(&self->about[column]) ||
            (self->names && span_set_add(scope, &names, span_of(self->names[column])) != known))
            continue;
        uses[chosen->count] = role == TABLE_ROLE_INPUT ? TABLE_AS_QUANTITY : TABLE_AS_LEVELS_IF_SHARED;
        table_select(self, chosen, column);
    }
    return fitd_failed(scope) ? fitd_status_of(scope) : table_find_levels(scope, self, uses, chosen);
}

static void keep_levels(fitd_run *run, const table_selection *chosen)
{
    fitd_keep(run, chosen->levels);
    for (table_classes *levels = chosen->levels; levels < chosen->levels + chosen->count; levels++) {
        fitd_keep(run, levels->numbers);
        fitd_keep(run, (void *)levels->texts);
        for (size_t i = 0; levels->texts && i < levels->count; i++)
            fitd_keep(run, (char *)levels->texts[i]);
        levels->labels = NULL;
    }
}

static fitd_status take(fitd_run *scope, fitd_run *run, const table *self, const table_selection *chosen,
                        fitd_table *matrix)
{
    *matrix = (fitd_table){self->rows, chosen->count, fitd_alloc(run, self->rows, chosen->count * sizeof(double)),
                           table_level_counts(run, chosen->levels, chosen->count)};
    for (size_t row = 0; row < self->rows && !fitd_failed(run); row++) {
        if (row % ROWS_BETWEEN_CHECKS == 0 && fitd_check(scope) != FITD_OK)
            break;
        for (size_t i = 0; i < chosen->count; i++) {
            const int32_t *labels = chosen->levels[i].labels;
            double cell = labels ? labels[row] : table_cell(self, row, chosen->indexes[i]);
            fitd_row(matrix, row)[i] = isnan(cell) || (labels && cell < 0) ? cell_missing() : cell;
        }
    }
    keep_levels(run, chosen);
    return fitd_status_of(scope);
}

fitd_status table_take_left_out(fitd_run *run, const table *self, const table_selection *inputs, const size_t *claimed,
                                size_t claimed_count, table_selection *chosen, fitd_table *matrix)
{
    *chosen = (table_selection){.indexes = fitd_alloc(run, self->columns, sizeof(size_t)),
                                .names = self->names ? fitd_alloc(run, self->columns, sizeof(char *)) : NULL};
    bool *used = fitd_alloc_zero(run, self->columns, sizeof *used);
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t i = 0; i < inputs->count + claimed_count; i++) {
        size_t column = i < inputs->count ? inputs->indexes[i] : claimed[i - inputs->count];
        if (column != FITD_NONE)
            used[column] = true;
    }
    fitd_run scope;
    fitd_scope_open(&scope, run);
    if (choose(&scope, self, inputs, used, chosen) == FITD_OK)
        take(&scope, run, self, chosen, matrix);
    fitd_forget_warnings(&scope);
    fitd_scope_close(&scope, fitd_status_of(&scope));
    return fitd_status_of(run);
}
