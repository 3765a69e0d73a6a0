/* Aligning text by the width that it has on a terminal. */
#include "cli/grid.h"

#include <stdarg.h>
#include <uniwidth.h>

enum { GAP = 2 };

void grid_set(grid *self, size_t row, size_t column, const char *format, ...)
{
    self->rows = row < self->rows ? self->rows : row + 1;
    self->columns = column < self->columns ? self->columns : column + 1;
    if (row >= GRID_ROWS || column >= GRID_COLUMNS)
        return;
    char text[FITD_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    self->cells[row][column] = span_show(span_of(text));
}

static int width_of(const span_shown *cell)
{
    return u8_strwidth((const uint8_t *)cell->text, "UTF-8");
}

void grid_print(FILE *file, const grid *self)
{
    size_t rows = self->rows < GRID_ROWS ? self->rows : GRID_ROWS;
    size_t columns = self->columns < GRID_COLUMNS ? self->columns : GRID_COLUMNS;
    int widths[GRID_COLUMNS] = {0};
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++)
            if (width_of(&self->cells[row][column]) > widths[column])
                widths[column] = width_of(&self->cells[row][column]);
    fputc('\n', file);
    for (size_t row = 0; row < rows; row++) {
        int spaces = 0; /* held back, so that no line ends in them */
        for (size_t column = 0; column < columns; column++) {
            const span_shown *cell = &self->cells[row][column];
            int spare = widths[column] - width_of(cell);
            spaces += column > 0 ? GAP + spare : 0;
            if (*cell->text) {
                fprintf(file, "%*s%s", spaces, "", cell->text);
                spaces = 0;
            }
            spaces += column > 0 ? 0 : spare;
        }
        fputc('\n', file);
    }
    if (self->rows > rows)
        fprintf(file, "… and %zu more lines\n", self->rows - rows);
    if (self->columns > columns)
        fprintf(file, "… and %zu more columns\n", self->columns - columns);
}
