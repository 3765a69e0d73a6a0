/* A column's own numbers settle its mark where they can: 3.25 has a decimal point, and 1.000,5 a decimal comma. Those
 * such as 1.234 follow the other columns, and failing that the custom that goes with the delimiter or the currency. */
#include "format/cell_text.h"
#include "format/sniff/sample.h"

enum { SURE = CLUE_POINT | CLUE_COMMA, EITHER = CLUE_EITHER_POINT | CLUE_EITHER_COMMA };

static const unsigned UNITS = CLUE_BARE | CLUE_PERCENT | CLUE_CURRENCIES;

static unsigned clues_of(span number)
{
    unsigned clues;
    cell_read_formatted(number, '.', &clues);
    return clues;
}

static bool reads_both_ways(span first, span number)
{
    (void)first;
    return clues_of(number) & EITHER;
}

static bool has_other_unit(span first, span number)
{
    return (clues_of(first) ^ clues_of(number)) & UNITS;
}

static const table_doubt UNCLEAR_MARK = {
    "ambiguous_table", "decimal_mark",
    "may have three decimals or be in the thousands, and nothing in the table says which; set decimal_mark to \".\" or "
    "\",\"",
    reads_both_ways};

static const table_doubt MIXED_UNITS = {
    "bad_cell", "data",
    "differs from the column's first number in its currency or percent sign; write all of them in one unit",
    has_other_unit};

/* The mark that these clues prove, or 0. */
static char sure_mark(unsigned clues)
{
    return (clues & SURE) == CLUE_POINT ? '.' : (clues & SURE) == CLUE_COMMA ? ',' : 0;
}

/* The mark of a column whose numbers all read both ways, in a table that has no better clue; or 0. */
static char customary_mark(unsigned clues, char delimiter)
{
    /* A program that writes 980 without decimals would write 1.250 as 1.25, so the two together suggest thousands. */
    bool like_thousands = (clues & CLUE_WHOLE) && (clues & CLUE_LAST_ZERO);
    if ((clues & EITHER) == EITHER)
        return 0;
    if (clues & CLUE_CURRENCIES)
        return clues & (CLUE_DOLLAR | CLUE_POUND) && (clues & CLUE_EITHER_COMMA) ? '.' : 0;
    if (delimiter == ',')
        return clues & CLUE_EITHER_POINT || like_thousands ? '.' : 0;
    if (like_thousands)
        return 0;
    if (delimiter == ';')
        return clues & CLUE_EITHER_COMMA ? ',' : 0;
    return clues & CLUE_EITHER_POINT ? '.' : 0;
}

/* Numbers without a unit may stand among amounts of one currency, since accountants put the sign on only some. They may
 * not stand among percentages, where 0.5 could mean 50%. */
static bool mixes_units(unsigned clues)
{
    unsigned units = clues & (clues & CLUE_PERCENT ? UNITS : CLUE_CURRENCIES);
    return units & (units - 1);
}

bool dialect_settle_marks(dialect *self)
{
    column_style *styles = self->styles;
    unsigned table_clues = 0;
    for (size_t column = 0; column < self->columns; column++)
        if (sure_mark(styles[column].clues) && !(styles[column].clues & CLUE_WORD))
            table_clues |= styles[column].clues;
    bool changed = false;
    for (column_style *style = styles; style < styles + self->columns; style++) {
        unsigned clues = style->clues;
        char mark = self->given.decimal_mark ? self->given.decimal_mark : sure_mark(clues);
        if (!mark && (clues & SURE) && style->mark)
            mark = style->mark; /* it has both, so its first rows decide and the others are at fault */
        if (!mark)
            mark = sure_mark(table_clues);
        if (!mark && (clues & EITHER) && !(clues & SURE))
            mark = customary_mark(clues, self->delimiter);
        style->doubt = !mark && (clues & EITHER) ? &UNCLEAR_MARK : mixes_units(clues) ? &MIXED_UNITS : NULL;
        mark = mark ? mark : '.';
        changed |= mark != style->mark && (clues & (SURE | EITHER));
        style->mark = mark;
    }
    return changed;
}

void sniff_marks(const sample *lines, size_t first_row, dialect *self)
{
    for (size_t i = first_row; i < lines->line_count; i++) {
        const sample_line *line = &lines->lines[i];
        for (size_t column = 0; column < self->columns && column < line->count; column++) {
            column_style *style = &self->styles[column];
            unsigned clues = sample_cell_at(lines, line, column)->clues;
            table_mark(&style->clues, clues);
            style->mark = style->mark ? style->mark : sure_mark(clues); /* the first number that proves one decides */
        }
    }
    dialect_settle_marks(self);
}
