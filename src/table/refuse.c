/* Finding the first cell that cannot be used, and saying where it is and what it holds. */
#include "table/refuse.h"

#include <stdio.h>

#include "table/source.h"

/* An option's own array has no column worth naming. */
static bool is_data(const table *self)
{
    return strcmp(self->field, "data") == 0;
}

fitd_status table_refuse_cell(fitd_run *run, const table *self, size_t row, size_t column, const char *code,
                              const char *field, const char *complaint)
{
    table_text *texts;
    if (table_row_texts(run, self, row, &texts) != FITD_OK)
        return fitd_status_of(run);
    size_t line = table_line(run, self, row);
    char cell[sizeof(span_shown) + 2] = "the cell";
    if (texts[column].size > 0)
        snprintf(cell, sizeof cell, "\"%s\"", span_show(table_text_span(texts[column])).text);
    table_label label = table_column_label(self, column);
    fitd_fail_as(run, FITD_UNUSABLE, code, field, "%s of %s: %s %s", table_row_label(row, line).text,
                 is_data(self) ? label.text : self->field, cell, complaint);
    fitd_locate(run, row, line, is_data(self) ? column : FITD_NONE);
    return table_locate(run, self);
}

static const char *complaint_of_text(const table *self, size_t row, const char *field)
{
    if (row == 0 && self->names && self->style.delimiter)
        return "is not a number like the others; remove the line if it holds units, list the text in `missing` if it "
               "marks a missing cell, or set `skip_lines` if this line is the header";
    if (strcmp(field, "data") == 0)
        return "is not a number like the others; correct the cell, list the text in `missing` if it marks a missing "
               "cell, or leave the column out with `exclude`";
    if (strcmp(field, "target") == 0)
        return "is not a number; correct it, list it in `missing` or, if the values are classes, set "
               "task=classification";
    return "is not a number; correct it";
}

static fitd_status refuse_kind(fitd_run *run, const table *self, size_t row, size_t column, const char *field)
{
    switch (cell_kind(table_cell(self, row, column))) {
    case TABLE_MISSING:
        return table_refuse_cell(run, self, row, column, "missing_cell", field,
                                 "is missing, and a value is needed here; fill it in or remove the row");
    case TABLE_HUGE:
        return table_refuse_cell(
            run, self, row, column, "bad_cell", field,
            "is too large to compute with; the limit is 1e140, so rescale the values or empty the cell");
    case TABLE_BOOLEAN:
        return table_refuse_cell(run, self, row, column, "bad_cell", field,
                                 "is not a number; write true as 1, false as 0");
    default:
        return table_refuse_cell(run, self, row, column, "bad_cell", field, complaint_of_text(self, row, field));
    }
}

static fitd_status refuse_doubt(fitd_run *run, const table *self, size_t column)
{
    const table_doubt *doubt = self->about[column].doubt;
    if (!doubt->shows)
        return table_refuse_cell(run, self, self->about[column].doubt_row, column, doubt->code, doubt->field,
                                 doubt->reason);
    table_text *texts;
    if (table_column_texts(run, self, column, &texts) != FITD_OK)
        return fitd_status_of(run);
    size_t first = FITD_NONE;
    for (size_t row = 0; row < self->rows; row++) {
        if (texts[row].kind != TABLE_NUMBER)
            continue;
        first = first == FITD_NONE ? row : first;
        if (doubt->shows(table_text_span(texts[first]), table_text_span(texts[row])))
            return table_refuse_cell(run, self, row, column, doubt->code, doubt->field, doubt->reason);
    }
    fitd_free(texts); /* the doubt came from a row that was since left out */
    return FITD_OK;
}

fitd_status table_check_cells(fitd_run *run, const table *self, const size_t *columns, size_t count, unsigned refused,
                              const char *field)
{
    size_t bad_row = self->rows, bad_column = FITD_NONE;
    for (size_t i = 0; i < count; i++) {
        for (size_t row = 0; row < bad_row && self->about[columns[i]].kinds & refused; row++) {
            if (cell_kind(table_cell(self, row, columns[i])) & refused) {
                bad_row = row;
                bad_column = columns[i];
            }
        }
    }
    if (bad_column != FITD_NONE)
        return refuse_kind(run, self, bad_row, bad_column, field);
    for (size_t i = 0; i < count; i++)
        if (self->about[columns[i]].doubt && refuse_doubt(run, self, columns[i]) != FITD_OK)
            return fitd_status_of(run);
    return FITD_OK;
}

fitd_status table_refuse_memory(fitd_run *run)
{
    return fitd_fail_as(run, FITD_BUSY, "memory_full", NULL, "the system has no memory to give now; try again shortly");
}
