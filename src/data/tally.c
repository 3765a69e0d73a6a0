/* Counting a column's values. */
#include "data/tally.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sort_double.h>

#include "base/random.h"
#include "base/scratch.h"

enum {
    MOST_VALUES = 1024,  /* enough to see a value that 1% of the rows hold ten times */
    MOST_ROWS = 1 << 13, /* that are looked at to find them */
};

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

fitd_status tally_column(fitd_run *run, const weighted_table *table, size_t column, double low, double high,
                         value_tally *self)
{
    size_t rows = table->data->rows;
    memset(self->set.slots, 0, (self->set.mask + 1) * sizeof *self->set.slots);
    self->count = 0;
    add(self, low, 0);
    add(self, high, 0);
    random_stream stream = random_open(0, 0, 0);
    for (size_t i = 0, row = 0; i < rows && i < MOST_ROWS && self->count < MOST_VALUES + 2; i++) {
        /* A stride that is a prime above MOST_ROWS visits every row of a short table once. */
        row = rows <= MOST_ROWS ? (row + 1000003) % rows : random_below(&stream, rows);
        add_row(self, table, row, column);
    }
    if (rows > MOST_ROWS && self->count <= FEW_VALUES) {
        memset(self->rows, 0, self->count * sizeof *self->rows);
        for (size_t row = 0;
             row < rows && self->count < MOST_VALUES + 2 && (row % MOST_ROWS || fitd_check(run) == FITD_OK); row++)
            add_row(self, table, row, column);
    }
    gsl_sort2(self->values, 1, self->rows, 1, self->count);
    return fitd_status_of(run);
}
