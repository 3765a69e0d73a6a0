/* Finding the columns that are shown as text, and counting missing cells. */
#include "table/preview.h"

#include "table/source.h"

enum { CELLS_BETWEEN_CHECKS = 1 << 16 };

/* Numbers that can be read in two ways count as text until an option settles them. */
static bool has_unclear_numbers(const table_column *about)
{
    return about->doubt && about->doubt->shows;
}

table_text table_preview_text(const table_preview *self, size_t row, size_t column)
{
    if (self->places[column] == FITD_NONE)
        return (table_text){0};
    table_text text = self->texts[row * self->text_columns.count + self->places[column]];
    bool is_number = text.kind == TABLE_NUMBER && !has_unclear_numbers(&self->table->about[column]);
    return is_number || text.kind == TABLE_MISSING ? (table_text){0} : text;
}

static fitd_status count_missing(fitd_run *run, table_preview *self)
{
    const table *source = self->table;
    for (size_t row = 0, cells = 0; row < source->rows; row++) {
        for (size_t column = 0; column < source->columns; column++) {
            if (++cells % CELLS_BETWEEN_CHECKS == 0 && fitd_check(run) != FITD_OK)
                return fitd_status_of(run);
            self->missing_counts[column] += cell_kind(table_cell(source, row, column)) == TABLE_MISSING;
        }
    }
    return FITD_OK;
}

fitd_status table_preview_open(fitd_run *run, const table *source, const bool *numeric, table_preview *self)
{
    *self = (table_preview){.table = source};
    table_selection *texts = &self->text_columns;
    texts->indexes = fitd_alloc(run, source->columns, sizeof *texts->indexes);
    self->places = fitd_alloc(run, source->columns, sizeof *self->places);
    self->missing_counts = fitd_alloc_zero(run, source->columns, sizeof *self->missing_counts);
    if (fitd_failed(run))
        return fitd_status_of(run);
    unsigned kinds = 0;
    for (size_t column = 0; column < source->columns; column++) {
        const table_column *about = &source->about[column];
        bool is_text = !numeric[column] && ((about->kinds & TABLE_NOT_NUMBERS) || has_unclear_numbers(about));
        self->places[column] = is_text ? texts->count : FITD_NONE;
        if (is_text)
            texts->indexes[texts->count++] = column;
        kinds |= about->kinds;
    }
    if (texts->count > 0 && table_texts(run, source, texts, &self->texts) != FITD_OK)
        return fitd_status_of(run);
    return kinds & TABLE_MISSING ? count_missing(run, self) : FITD_OK;
}
