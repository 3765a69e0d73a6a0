/* What the text of a cell means. The text has no space around it. */
#ifndef FORMAT_CELL_TEXT_H
#define FORMAT_CELL_TEXT_H

#include "table/cell.h"

/* What a number's writing says about the column that it stands in. */
typedef enum cell_clue {
    CLUE_POINT = 1 << 0,        /* it is a number only with a decimal point: 1.5, 1,234.5 */
    CLUE_COMMA = 1 << 1,        /* only with a decimal comma */
    CLUE_EITHER_POINT = 1 << 2, /* 1.234 */
    CLUE_EITHER_COMMA = 1 << 3, /* 1,234 */
    CLUE_LAST_ZERO = 1 << 4,    /* 1,230: one of those two, with a zero that only a fixed count of decimals keeps */
    CLUE_WHOLE = 1 << 5,        /* it has neither mark */
    CLUE_WORD = 1 << 6,         /* it is no number with either */
    CLUE_BARE = 1 << 7,         /* it has no unit */
    CLUE_PERCENT = 1 << 8,
    CLUE_DOLLAR = 1 << 9,
    CLUE_POUND = 1 << 10, /* further currencies follow, a bit for each */
} cell_clue;

#define CLUE_CURRENCIES (~(unsigned)(CLUE_DOLLAR - 1))

/* A missing cell, a number as programs write it, or text. */
double cell_read_plain(span text);

/* Also numbers as people write them: 1.000,50 €, (1,200), 12%. A percent sign does not scale the number. `clues` gets
 * those of the text, even where it is a number only with the other decimal mark. */
double cell_read_formatted(span text, char mark, unsigned *clues);

/* The clues of text that number_read has taken whole. */
unsigned cell_clues_of_plain(span number, char mark);

#endif
