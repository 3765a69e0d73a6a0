/* A small table of text, printed with its columns aligned: the first to the left, and the others to the right. */
#ifndef CLI_GRID_H
#define CLI_GRID_H

#include <stdio.h>

#include "base/span.h"

/* What fits a screen. Cells beyond these are left out, and the print says so. */
enum { GRID_ROWS = 32, GRID_COLUMNS = 12 };

typedef struct grid {
    size_t rows, columns; /* as far as any cell was set, in sight or not */
    span_shown cells[GRID_ROWS][GRID_COLUMNS];
} grid;

/* A grid starts as zeros. */
void grid_set(grid *self, size_t row, size_t column, const char *format, ...) FITD_PRINTF(4);
void grid_print(FILE *file, const grid *self);

#endif
