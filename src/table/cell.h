/* A cell in one double: a number is itself, and any other kind is a NaN that carries the kind in its low bits. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include <math.h>

#include "table/table.h"

enum {
    CELL_KIND_BITS = 0xFF,
    CELL_TRUTH_BIT = 0x100, /* a boolean, or the word for one */
    CELL_TRUE_BIT = 0x200,
    CELL_STARS_BIT = 0x400,      /* text of asterisks alone */
    CELL_OTHER_MARK_BIT = 0x800, /* text that is a number with the other decimal mark */
};

static inline uint64_t cell_bits(double cell)
{
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

static inline double cell_tagged(unsigned tag)
{
    uint64_t bits = cell_bits(NAN) | tag;
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

/* A missing cell is the plain NaN, as the library takes it. */
static inline double cell_missing(void)
{
    return NAN;
}

static inline double cell_text(void)
{
    return cell_tagged(TABLE_TEXT);
}

static inline double cell_boolean(bool truth)
{
    return cell_tagged(TABLE_BOOLEAN | CELL_TRUTH_BIT | (truth ? CELL_TRUE_BIT : 0));
}

/* The word true or false in text that has no types. It is text, but may serve as a boolean. */
static inline double cell_truth_word(bool truth)
{
    return cell_tagged(TABLE_TEXT | CELL_TRUTH_BIT | (truth ? CELL_TRUE_BIT : 0));
}

static inline double cell_number(double value)
{
    return fabs(value) <= FITD_MAX_MAGNITUDE ? value : cell_tagged(TABLE_HUGE);
}

static inline table_kind cell_kind(double cell)
{
    if (!isnan(cell))
        return TABLE_NUMBER;
    unsigned kind = cell_bits(cell) & CELL_KIND_BITS;
    return kind ? (table_kind)kind : TABLE_MISSING;
}

static inline bool cell_has(double cell, unsigned bit)
{
    return isnan(cell) && (cell_bits(cell) & bit);
}

static inline bool cell_has_truth(double cell)
{
    return cell_has(cell, CELL_TRUTH_BIT);
}

static inline bool cell_is_true(double boolean)
{
    return cell_bits(boolean) & CELL_TRUE_BIT;
}

/* The cell, or a missing one if it is among the codes, which may be NULL. */
static inline double cell_unless_code(const table_codes *codes, double cell, span text)
{
    for (size_t i = 0; codes && i < codes->count; i++)
        if (cell == codes->numbers[i] || (isnan(cell) && span_equal(span_trim(text), codes->texts[i])))
            return cell_missing();
    return cell;
}

static inline double table_cell(const table *self, size_t row, size_t column)
{
    return self->cells[row * self->columns + column];
}

#endif
