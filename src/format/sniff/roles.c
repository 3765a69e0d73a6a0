/* Telling measurements from text, row names, ids and counters. */
#include <ctype.h>

#include "base/hash_set.h"
#include "format/sniff/sniff.h"
#include "table/cell.h"

/* id, index, customer_id, Customer ID, customerId, id_client; but not price_index, grid or lipid. */
static bool is_id_name(span name)
{
    static const char *const NAMES[] = {"id", "index", "idx", "rowid", "rownames", "#", "nr", "nr.", "no.", "№"},
                             JOINS[] = "_ .-";
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (span_is_like(name, NAMES[i]))
            return true;
    if (name.size < 3)
        return false;
    const char *last = span_end(name) - 2;
    bool ends_in_id = span_is_like((span){last, 2}, "id");
    bool set_off = strchr(JOINS, last[-1]) || (last[0] == 'I' && islower((unsigned char)last[-1]));
    return (ends_in_id && set_off) || (span_starts_like(name, "id") && strchr(JOINS, name.bytes[2]));
}

typedef struct cell_place {
    const table *table;
    size_t row, column;
} cell_place;

static bool has_same_cell(const void *context, size_t row)
{
    const cell_place *place = context;
    return table_cell(place->table, row, place->column) == table_cell(place->table, place->row, place->column);
}

/* Among the first `count` rows. A fraction ends the search too. */
static bool has_repeats(fitd_run *run, const table *self, size_t column, size_t count)
{
    hash_set rows;
    bool repeats = hash_set_make(run, count, &rows) != FITD_OK;
    for (size_t row = 0; row < count && !repeats; row++) {
        double cell = table_cell(self, row, column);
        if (isnan(cell))
            continue;
        cell_place place = {self, row, column};
        uint32_t *slot = hash_set_slot(&rows, hash_doubles(&rows, &cell, 1, 1), has_same_cell, &place);
        repeats = *slot || cell != floor(cell) || (row % (1 << 16) == 0 && fitd_check(run) != FITD_OK);
        *slot = (uint32_t)row + 1;
    }
    fitd_free(rows.slots);
    return repeats;
}

static bool holds_distinct_whole_numbers(fitd_run *run, const table *self, size_t column)
{
    bool ascending = true;
    double previous = -INFINITY;
    for (size_t row = 0; row < self->rows && ascending; row++) {
        double cell = table_cell(self, row, column);
        if (isnan(cell))
            continue;
        if (cell != floor(cell))
            return false;
        ascending &= cell > previous;
        previous = cell;
    }
    if (ascending)
        return true;
    enum { FIRST_LOOK = 1024 }; /* measurements tie early, which spares them a set for all rows */
    return (self->rows <= FIRST_LOOK || !has_repeats(run, self, column, FIRST_LOOK)) &&
           !has_repeats(run, self, column, self->rows);
}

static bool holds_booleans(const table *self, size_t column)
{
    for (size_t row = 0; row < self->rows; row++) {
        double cell = table_cell(self, row, column);
        if (!cell_has_truth(cell) && cell_kind(cell) != TABLE_MISSING)
            return false;
    }
    return true;
}

/* A column of remarks may hold a number here and there, and one code among several may be a number: 4, f and r. */
static bool is_mostly_words(const table *self, size_t column)
{
    size_t words = 0, numbers = 0;
    double first = 0;
    bool one_number = true;
    for (size_t row = 0; row < self->rows; row++) {
        double cell = table_cell(self, row, column);
        bool is_word = cell_kind(cell) == TABLE_TEXT && !cell_has(cell, CELL_OTHER_MARK_BIT);
        words += is_word;
        if (is_word || cell_kind(cell) == TABLE_MISSING)
            continue;
        first = numbers++ == 0 ? cell : first;
        one_number &= cell == first;
    }
    return words >= 2 * numbers || (one_number && words > 1);
}

/* 0, 1, 2 or 1, 2, 3 from the first row to the last. */
static bool counts_in_order(const table *self, size_t column)
{
    double first = table_cell(self, 0, column);
    size_t row = 0;
    while (row < self->rows && table_cell(self, row, column) == first + (double)row)
        row++;
    return row == self->rows && (first == 0 || first == 1);
}

/* Row numbers that were sorted, shuffled or filtered are whole, and differ where measurements would tie: n draws from
 * 0 to m all differ with a chance of about exp(−n² / 2m) at most. */
static bool counts_in_any_order(fitd_run *run, const table *self, size_t column)
{
    const double ONE_IN_A_MILLION = 13.8; /* as minus its log */
    double rows = (double)self->rows, largest = rows * (rows - 1) / 2 / ONE_IN_A_MILLION;
    if (!holds_distinct_whole_numbers(run, self, column))
        return false;
    size_t row = 0;
    while (row < self->rows && table_cell(self, row, column) >= 0 && table_cell(self, row, column) <= largest)
        row++;
    return row == self->rows;
}

/* A bare array is what a program chose to send, and a few rows may count up by chance. `leading` says that no
 * measurement stands to the column's left. */
static bool is_counter(fitd_run *run, const table *self, size_t column, bool leading)
{
    enum { FEWEST_ROWS = 10 };
    if (self->about[column].kinds != TABLE_NUMBER || self->rows < FEWEST_ROWS ||
        !(self->names || self->style.delimiter))
        return false;
    return counts_in_order(self, column) || (leading && counts_in_any_order(run, self, column));
}

static table_role role_of(fitd_run *run, const table *self, size_t column, bool leading)
{
    unsigned kinds = self->about[column].kinds;
    const char *name = self->names ? self->names[column] : NULL;
    /* pandas calls its own index "Unnamed: 0" when it reads that back, and "Unnamed: 0.1" the next time. */
    if (name && self->columns > 1 && (name[0] ? span_starts_like(span_of(name), "Unnamed: 0") : column == 0))
        return TABLE_ROLE_ROW_NAMES;
    if (kinds == TABLE_MISSING)
        return TABLE_ROLE_EMPTY;
    if (!(kinds & TABLE_NUMBER) && kinds & (TABLE_TEXT | TABLE_BOOLEAN))
        return holds_booleans(self, column) ? TABLE_ROLE_BOOLEAN : TABLE_ROLE_TEXT;
    if ((kinds & TABLE_TEXT) && is_mostly_words(self, column))
        return TABLE_ROLE_TEXT;
    if (name && is_id_name(span_of(name)) && holds_distinct_whole_numbers(run, self, column))
        return TABLE_ROLE_ID;
    return is_counter(run, self, column, leading) ? TABLE_ROLE_COUNTER : TABLE_ROLE_INPUT;
}

fitd_status sniff_roles(fitd_run *run, table *self)
{
    bool leading = true;
    for (size_t column = 0; column < self->columns && fitd_check(run) == FITD_OK; column++) {
        self->about[column].role = role_of(run, self, column, leading);
        leading &= self->about[column].role != TABLE_ROLE_INPUT;
    }
    return fitd_status_of(run);
}
