/* The first lines of delimited text, cut into cells by one delimiter, and the steps of dialect_sniff that judge
 * them. */
#ifndef FORMAT_SNIFF_SAMPLE_H
#define FORMAT_SNIFF_SAMPLE_H

#include "format/sniff/dialect.h"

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
    const table_codes *codes;
    size_t line_count, cell_count;
    sample_line *lines; /* all but the empty ones */
    sample_cell *cells;
    size_t width;              /* the commonest count of cells in the lines that vote */
    bool has_numbers;          /* in such a line of that width */
    const sample_line *header; /* the last line of words above the first number, comments aside; or NULL */

    /* Of the lines that vote, but for the first few: */
    bool even;  /* all have that width */
    bool clean; /* they are even, and have no words */
    size_t numbers;
    bool loose_commas; /* a word holds a comma outside quotes */
} sample;

fitd_status sample_take(fitd_run *run, const dialect *found, span text, char delimiter, sample *result);

static inline const sample_cell *sample_cell_at(const sample *self, const sample_line *line, size_t column)
{
    return &self->cells[line->first + column];
}

/* Whether a line would do as a row of that many columns, since it may have empty cells to spare. */
static inline bool sample_fits(const sample_line *line, size_t width)
{
    return !line->broken && line->filled <= width && width <= line->count;
}

/* Fails with ambiguous_table and the words: line 3, "its text", and then the question. */
fitd_status sample_ask(fitd_run *run, const dialect *self, const sample_line *line, const char *field,
                       const char *format, ...) FITD_PRINTF(5);

/* Gives the sample of `text`, a part of the document, under its delimiter. */
fitd_status sniff_delimiter(fitd_run *run, const dialect *self, span text, sample *result);

typedef struct sample_top {
    size_t columns;
    const span *names; /* NULL if there is no header */
    size_t first_row;  /* among the sample's lines; their count if it holds no row */
} sample_top;

fitd_status sniff_header(fitd_run *run, const dialect *found, const sample *lines, sample_top *top);

/* Makes a first guess at each column's decimal mark, from the sample's lines from `first_row` on. */
void sniff_marks(const sample *lines, size_t first_row, dialect *self);

#endif
