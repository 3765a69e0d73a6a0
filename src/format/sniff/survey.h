/* What a sample's rows hold in each column, and the tests that hold a line at its top against that. */
#ifndef FORMAT_SNIFF_SURVEY_H
#define FORMAT_SNIFF_SURVEY_H

#include "format/sniff/sample.h"

/* What the sample's rows hold in a column. */
typedef struct column_counts {
    size_t numbers, words;
} column_counts;

typedef struct survey {
    const dialect *dialect;
    const sample *sample;
    size_t width;
    column_counts *columns;
    size_t filled;       /* the columns up to the last in which a row has anything */
    size_t word_columns; /* those with more words than numbers */
    size_t header;       /* the line that is plainly a header, or FITD_NONE */
} survey;

static inline bool is_number(const sample_cell *cell)
{
    return cell_kind(cell->value) & (TABLE_NUMBER | TABLE_HUGE);
}

static inline bool is_word(const sample_cell *cell)
{
    return cell_kind(cell->value) == TABLE_TEXT;
}

typedef enum verdict { IS_ROW, IS_HEADER, IS_UNCLEAR } verdict;

fitd_status survey_open(fitd_run *run, const dialect *found, const sample *lines, survey *self);

/* Whether the line has a word where the rows have none, or mostly numbers. */
bool line_has_stray_word(const survey *self, const sample_line *line);

bool line_is_clearly_row(const survey *self, const sample_line *line);

/* Whether the line is a header that is one name short, because R and pandas give the column of row names no name. Row
 * names are words, quoted numbers or a count. In a printed frame they may be anything, and the alignment shows it. */
bool line_lacks_only_row_names(const survey *self, const sample_line *line);

/* Rows may end in a delimiter that the header lacks, and the other way round. */
bool line_has_header_width(const survey *self, const sample_line *line);

bool line_is_plain_header(const survey *self, const sample_line *line);

/* A sentence that happens to hold the delimiter: "Old Faithful, August 1985". */
bool line_is_prose(const survey *self, const sample_line *line);

/* Whether it is a title, a comment or a note above the table. */
bool line_is_title(const survey *self, size_t index);

/* Whether one of its words stands again further down its column. */
bool line_has_recurring_word(const survey *self, const sample_line *line);

/* For the first line that is no title. */
verdict line_judge(const survey *self, const sample_line *line);

#endif
