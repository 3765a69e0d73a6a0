/* Missing cells that only their column can show: asterisks among numbers, and codes such as −999.
 *
 * A code is a column's least or greatest value, comes more than once, and lies far from the other values. A true point
 * mass does all that too, so the value must also be of a kind that people choose as a code, and the client is asked. */
#include "base/reduce.h"
#include "format/number_text.h"
#include "format/sniff/sniff.h"
#include "table/source.h"

enum {
    FEWEST_OTHERS = 10, /* fewer values show no range */
    FAR = 2,            /* times their range: −200 is 4 of those from waiting times, and 99 is 20 from a rating */
    ROUND_CODE =
        -50, /* whole numbers below this, such as −77 and −200, are in use as codes; those above are as likely data */
};

static const table_doubt CODE = {
    "ambiguous_table", "missing",
    "is repeated far outside the column's other values, like a code for a missing cell; if it is one, list it in "
    "`missing`, and otherwise set `missing` to the empty list, []",
    NULL};

/* Fortran prints *** for a number that does not fit. Among words, asterisks are a rating. */
static void clear_stars(table *self, size_t column)
{
    for (size_t row = 0; row < self->rows; row++) {
        double cell = table_cell(self, row, column);
        if (cell_kind(cell) == TABLE_TEXT && !cell_has(cell, CELL_STARS_BIT))
            return;
    }
    self->about[column].kinds &= ~(unsigned)TABLE_TEXT;
    for (size_t row = 0; row < self->rows; row++)
        if (cell_kind(table_cell(self, row, column)) == TABLE_TEXT)
            table_store(self, row, column, cell_missing());
}

/* Whether the whole part is 99, 999 and so on, perhaps with 7 or 8 last; or 88, 777 and the like; or is −9. */
static bool is_nines(double value)
{
    double whole = floor(fabs(value)), ones = 11;
    while (9 * ones < whole)
        ones = 10 * ones + 1;
    return whole >= 9 * ones - 2 || whole == 8 * ones || whole == 7 * ones || value == -9;
}

/* Instruments write the limit of their integers, and climate files 1e20 or 9.97e36. */
static bool looks_like_code(double value)
{
    double size = fabs(value);
    bool is_limit = size == INT16_MAX || size == UINT16_MAX || size == INT32_MAX || size >= 1e20;
    return is_nines(value) || is_limit || (value <= ROUND_CODE && value == floor(value));
}

/* How a column's extreme value stands to the rest. */
typedef struct extreme {
    size_t column, first_row, count; /* the count is 0 unless it lies far outside */
    double value;
} extreme;

/* A code below ROUND_CODE is far from any column that is never negative. */
static bool is_far(double value, double least, double most)
{
    double gap = value < least ? least - value : value - most;
    return gap > FAR * (most - least) || (value <= ROUND_CODE && least >= 0);
}

/* Other values of nines are no part of the rest, since a column may have both −999 and 999. Most columns are cleared
 * within a few rows, as the gap only shrinks and the range only grows. */
static extreme examine(const table *self, size_t column, double value)
{
    extreme found = {.column = column, .value = value};
    double least = INFINITY, most = -INFINITY;
    size_t others = 0;
    for (size_t row = 0; row < self->rows; row++) {
        double cell = table_cell(self, row, column);
        if (cell == value && found.count++ == 0)
            found.first_row = row;
        if (cell == value || isnan(cell) || (fabs(cell) > 100 && is_nines(cell)))
            continue;
        least = fmin(least, cell);
        most = fmax(most, cell);
        others++;
        if (!is_far(value, least, most))
            return (extreme){0};
    }
    return others >= FEWEST_OTHERS && most > least ? found : (extreme){0};
}

/* The columns' extremes, as the greatest of each cell and of its negative. Several rows are taken as one long row, so
 * that a narrow table fills the vectors too. */
typedef struct extremes {
    const table *table;
    size_t width;       /* of a long row */
    fitd_blocks blocks; /* of cells */
} extremes;

static void take_greater(size_t count, const double *values, double *greatest)
{
    for (size_t i = 0; i < count; i++)
        greatest[i] = values[i] > greatest[i] ? values[i] : greatest[i];
}

/* With a fixed length, the compiler uses vectors. */
enum { STRETCH = 8 };

static inline void widen(const double *restrict cells, size_t count, double *restrict most, double *restrict negated)
{
    for (size_t i = 0; i < count; i++) {
        most[i] = cells[i] > most[i] ? cells[i] : most[i];
        negated[i] = -cells[i] > negated[i] ? -cells[i] : negated[i];
    }
}

/* Both extremes start at 0, which is no code. */
static fitd_status add_block(fitd_run *scope, void *context, size_t block, void *scratch, double *greatest)
{
    (void)scope, (void)scratch;
    const extremes *self = context;
    const double *cells = self->table->cells;
    for (size_t at = fitd_block_begin(self->blocks, block), end = fitd_block_end(self->blocks, block); at < end;
         at += self->width) {
        size_t count = end - at < self->width ? end - at : self->width, i = 0;
        for (; i + STRETCH <= count; i += STRETCH)
            widen(cells + at + i, STRETCH, greatest + i, greatest + self->width + i);
        widen(cells + at + i, count - i, greatest + i, greatest + self->width + i);
    }
    return FITD_OK;
}

/* Gives each column's greatest value, and then the negative of each one's least. */
static double *find_extremes(fitd_run *run, const table *self)
{
    enum { LONG_ROW = 64, BLOCK_ROWS = 1024, MOST_BLOCKS = 64 };
    size_t columns = self->columns, width = columns < LONG_ROW ? columns * STRETCH : columns;
    extremes work = {self, width, fitd_cut(self->rows * columns, width * BLOCK_ROWS, MOST_BLOCKS)};
    reduction pass = {.blocks = work.blocks.count,
                      .size = 2 * width,
                      .add_block = add_block,
                      .merge = take_greater,
                      .context = &work};
    double *greatest = fitd_alloc(run, 2 * width, sizeof *greatest);
    if (!greatest || reduce(run, &pass, greatest) != FITD_OK)
        return NULL;
    for (size_t at = columns; at < width; at += columns) {
        take_greater(columns, greatest + at, greatest);
        take_greater(columns, greatest + width + at, greatest + width);
    }
    memmove(greatest + columns, greatest + width, columns * sizeof *greatest);
    return greatest;
}

/* A client that has listed some codes is only told of others. */
static void raise_doubt(fitd_run *run, table *self, extreme code)
{
    table_column *about = &self->about[code.column];
    char digits[NUMBER_TEXT_ROOM];
    if (self->codes) {
        *number_print(digits, code.value) = '\0';
        fitd_warn(run, "possible_code", FITD_NONE,
                  "%s has %s far outside its other values; if that marks a missing cell, add it to `missing`",
                  table_column_label(self, code.column).text, digits);
    } else if (!about->doubt) {
        about->doubt = &CODE;
        about->doubt_row = code.first_row;
    }
}

/* Nines count as repeated if they come once in each of two columns. */
static fitd_status find_codes(fitd_run *run, table *self)
{
    double *greatest = find_extremes(run, self);
    extreme lone = {0};
    for (size_t i = 0; greatest && i < 2 * self->columns && !fitd_failed(run); i++) {
        size_t column = i < self->columns ? i : i - self->columns;
        double value = i == column ? greatest[i] : -greatest[i];
        if (!looks_like_code(value) || fitd_check(run) != FITD_OK)
            continue;
        extreme found = examine(self, column, value);
        bool is_second = found.count > 0 && lone.count > 0 && lone.value == value;
        if (is_second && lone.count++ == 1)
            raise_doubt(run, self, lone);
        if (found.count > 1 || is_second)
            raise_doubt(run, self, found);
        else if (found.count == 1 && is_nines(value))
            lone = found;
    }
    fitd_free(greatest);
    return fitd_status_of(run);
}

fitd_status sniff_missing(fitd_run *run, table *self)
{
    for (size_t column = 0; column < self->columns; column++)
        if ((self->about[column].kinds & TABLE_NUMBER) && (self->about[column].kinds & TABLE_TEXT) &&
            fitd_check(run) == FITD_OK)
            clear_stars(self, column);
    bool has_none = self->codes && self->codes->count == 0;
    return has_none || self->rows <= FEWEST_OTHERS || fitd_failed(run) ? fitd_status_of(run) : find_codes(run, self);
}
