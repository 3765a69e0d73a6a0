/* The first lines of delimited text, cut into cells by one delimiter, for working out how the text is laid out. */
#ifndef FORMAT_DELIMITED_SAMPLE_H
#define FORMAT_DELIMITED_SAMPLE_H

#include "table/cell.h"

typedef struct sample_cell {
    span text;
    double value;   /* as in cell.h; a number if it is one with either decimal mark */
    unsigned clues; /* as in cell_text.h */
    bool quoted;
} sample_cell;

typedef struct sample_line {
    span text;             /* with its line end */
    size_t first, count;   /* its cells among the sample's */
    size_t filled;         /* its cells up to the last that is not empty */
    size_t numbers, words; /* its cells of those kinds; the rest are missing */
    bool comment;          /* it starts with # */
    bool broken;           /* its quotes do not pair, so it has been taken as one word */
    bool after_gap;        /* an empty line is above it */
    bool votes;            /* it is likely to be a row, and so has a say in the table's width */
} sample_line;

typedef struct sample {
    char delimiter;
    size_t line_count, cell_count;
    sample_line *lines; /* all but the empty ones */
    sample_cell *cells;
    size_t width;               /* the commonest count of cells in the lines that vote */
    bool has_numbers;           /* in such a line of that width */
    const sample_line *heading; /* the last line of words above the first number, comments aside; or NULL */

    /* Of the lines that vote, but for the first few: */
    bool even;  /* all have that width */
    bool clean; /* they are even, and have no words */
    size_t numbers;
    bool loose_commas; /* a word holds a comma outside quotes */
} sample;

fitd_status sample_take(fitd_run *run, span text, char delimiter, sample *result);

static inline const sample_cell *sample_cell_at(const sample *self, const sample_line *line, size_t column)
{
    return &self->cells[line->first + column];
}

/* Whether a line would do as a row of that many columns, since it may have empty cells to spare. */
static inline bool sample_fits(const sample_line *line, size_t width)
{
    return !line->broken && line->filled <= width && width <= line->count;
}

/* A line for a message. */
static inline span_shown sample_show(const sample_line *line)
{
    return span_show(span_trim(line->text));
}

#endif
