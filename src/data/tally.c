/* Counting a column's values. */
#include "data/tally.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sort_double.h>

#include "base/random.h"
#include "base/scratch.h"

enum { MOST_VALUES = 1024 }; /* enough to see a value that 1% of the rows hold ten times */

fitd_status tally_make(fitd_run *run, size_t rows, value_tally *self)
{
    size_t room =
        (rows < MOST_VALUES ? rows : MOST_VALUES) + 3; /* with the extremes, and one that is being looked up */
    for (scratch block = {0}; scratch_next(run, &block);) {
        self->values = scratch_doubles(&block, room);
        self->rows = scratch_doubles(&block, room);
        self->work = scratch_doubles(&block, 2 * room);
    }
    return hash_set_make(run, room, &self->set);
}

/* The value that is being looked up waits after the last. */
static bool is_pending(const void *context, size_t item)
{
    const value_tally *self = context;
    return self->values[item] == self->values[self->count];
}

static void add(value_tally *self, double value, double rows)
{
    self->values[self->count] = value;
    self->rows[self->count] = 0;
    uint32_t *slot = hash_set_slot(&self->set, hash_doubles(&self->set, &value, 1, 1), is_pending, self);
    if (!*slot)
        *slot = (uint32_t)++self->count;
    self->rows[*slot - 1] += rows;
}

static void add_row(value_tally *self, const weighted_table *table, size_t row, size_t column)
{
    double value = fitd_row(table->data, row)[column], weight = table_row_weight(table, row);
    if (!isnan(value) && weight > 0)
        add(self, value, weight > 1 ? weight : 1);
}

static bool has_room(const value_tally *self)
{
    return self->count < MOST_VALUES + 2;
}

/* The row to look at after `row`. A stride that is a prime above TALLY_MOST_ROWS visits every row of a short table
 * once. */
static size_t next_row(size_t rows, size_t row, random_stream *stream)
{
    return rows <= TALLY_MOST_ROWS ? (row + 1000003) % rows : random_below(stream, rows);
}

size_t tally_choose_rows(size_t rows, size_t *chosen)
{
    random_stream stream = random_open(0, 0, 0);
    size_t count = rows < TALLY_MOST_ROWS ? rows : TALLY_MOST_ROWS;
    for (size_t i = 0, row = 0; i < count; i++)
        chosen[i] = row = next_row(rows, row, &stream);
    return count;
}

void tally_begin(value_tally *self, double low, double high)
{
    memset(self->set.slots, 0, (self->set.mask + 1) * sizeof *self->set.slots);
    self->count = 0;
    add(self, low, 0);
    add(self, high, 0);
}

void tally_add(value_tally *self, const double *values, const double *rows, size_t count)
{
    for (size_t i = 0; i < count && has_room(self); i++)
        add(self, values[i], rows[i]);
}

void tally_add_rows(fitd_run *run, const weighted_table *table, size_t column, value_tally *self)
{
    for (size_t row = 0;
         row < table->data->rows && has_room(self) && (row % TALLY_MOST_ROWS || fitd_check(run) == FITD_OK); row++)
        add_row(self, table, row, column);
}

void tally_sort(value_tally *self)
{
    gsl_sort2(self->values, 1, self->rows, 1, self->count);
}

fitd_status tally_column(fitd_run *run, const weighted_table *table, size_t column, double low, double high,
                         value_tally *self)
{
    size_t rows = table->data->rows;
    tally_begin(self, low, high);
    random_stream stream = random_open(0, 0, 0);
    for (size_t i = 0, row = 0; i < rows && i < TALLY_MOST_ROWS && has_room(self); i++) {
        row = next_row(rows, row, &stream);
        add_row(self, table, row, column);
    }
    if (tally_needs_all_rows(self, rows)) {
        tally_begin(self, low, high);
        tally_add_rows(run, table, column, self);
    }
    tally_sort(self);
    return fitd_status_of(run);
}
