/* Telling measurements from text, row names and ids. */
#include "table/role.h"

#include <ctype.h>

#include "table/cell.h"
#include "table/span_set.h"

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

/* The set holds rows rather than spans, so that it takes no more than twice the column's own memory. */
static bool has_repeats(fitd_run *run, const table *self, size_t column)
{
    size_t slot_count = 2 * self->rows;
    uint32_t *slots = fitd_alloc_zero(run, slot_count, sizeof *slots); /* a row plus 1, or 0 */
    uint64_t key = span_hash_key();
    bool repeats = !slots;
    for (size_t row = 0; row < self->rows && !repeats; row++) {
        double cell = table_cell(self, row, column) + 0.0; /* −0 becomes 0 */
        if (isnan(cell))
            continue;
        size_t at = span_hash((span){(const char *)&cell, sizeof cell}, key) % slot_count;
        while (slots[at] && table_cell(self, slots[at] - 1, column) != cell)
            at = at + 1 < slot_count ? at + 1 : 0;
        repeats = slots[at] || (row % (1 << 16) == 0 && fitd_check(run) != FITD_OK);
        slots[at] = (uint32_t)row + 1;
    }
    fitd_free(slots);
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

table_role table_role_of(fitd_run *run, const table *self, size_t column)
{
    unsigned kinds = self->about[column].kinds;
    const char *name = self->names ? self->names[column] : NULL;
    /* "Unnamed: 0" is what pandas calls its own index when it reads that back. */
    if (name && column == 0 && self->columns > 1 && (!name[0] || strcmp(name, "Unnamed: 0") == 0))
        return TABLE_ROLE_ROW_NAMES;
    if (kinds == TABLE_MISSING)
        return TABLE_ROLE_EMPTY;
    if (!(kinds & TABLE_NUMBER) && kinds & (TABLE_TEXT | TABLE_BOOLEAN))
        return TABLE_ROLE_TEXT;
    if (name && is_id_name(span_of(name)) && holds_distinct_whole_numbers(run, self, column))
        return TABLE_ROLE_ID;
    return TABLE_ROLE_INPUT;
}
