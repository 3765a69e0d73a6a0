/* Telling measurements from text, row names and ids. */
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

static bool has_repeats(fitd_run *run, const table *self, size_t column)
{
    hash_set rows;
    bool repeats = hash_set_make(run, self->rows, &rows) != FITD_OK;
    for (size_t row = 0; row < self->rows && !repeats; row++) {
        double cell = table_cell(self, row, column);
        if (isnan(cell))
            continue;
        cell_place place = {self, row, column};
        uint32_t *slot = hash_set_slot(&rows, hash_doubles(&rows, &cell, 1, 1), has_same_cell, &place);
        repeats = *slot || (row % (1 << 16) == 0 && fitd_check(run) != FITD_OK);
        *slot = (uint32_t)row + 1;
    }
    fitd_free(rows.slots);
    return repeats;
}

static bool holds_distinct_whole_numbers(fitd_run *run, const table *self, size_t column)
{
    bool ascending = true;
    double previous = -INFINITY;
    for (size_t row = 0; row < self->rows; row++) {
        double cell = table_cell(self, row, column);
        if (isnan(cell))
            continue;
        if (cell != floor(cell))
            return false;
        ascending &= cell > previous;
        previous = cell;
    }
    return ascending || !has_repeats(run, self, column);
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

static table_role role_of(fitd_run *run, const table *self, size_t column)
{
    unsigned kinds = self->about[column].kinds;
    const char *name = self->names ? self->names[column] : NULL;
    /* "Unnamed: 0" is what pandas calls its own index when it reads that back. */
    if (name && column == 0 && self->columns > 1 && (!name[0] || strcmp(name, "Unnamed: 0") == 0))
        return TABLE_ROLE_ROW_NAMES;
    if (kinds == TABLE_MISSING)
        return TABLE_ROLE_EMPTY;
    if (!(kinds & TABLE_NUMBER) && kinds & (TABLE_TEXT | TABLE_BOOLEAN))
        return holds_booleans(self, column) ? TABLE_ROLE_BOOLEAN : TABLE_ROLE_TEXT;
    if (name && is_id_name(span_of(name)) && holds_distinct_whole_numbers(run, self, column))
        return TABLE_ROLE_ID;
    return TABLE_ROLE_INPUT;
}

fitd_status sniff_roles(fitd_run *run, table *self)
{
    for (size_t column = 0; column < self->columns && !fitd_failed(run); column++)
        self->about[column].role = role_of(run, self, column);
    return fitd_status_of(run);
}
