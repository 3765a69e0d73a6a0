/* Text as a cell of CSV (RFC 4180) that is safe to open in a spreadsheet. */
#ifndef FORMAT_WRITE_CSV_WRITER_H
#define FORMAT_WRITE_CSV_WRITER_H

#include "base/span.h"

/* Each printer returns the end of its text, and needs csv_text_room bytes besides those of `prefix`. */

static inline size_t csv_text_room(size_t size)
{
    return 2 * size + 3;
}

/* `prefix`, which is ours and needs no care, and then `text`. What a spreadsheet would run as a formula gets a leading
 * '. */
char *csv_print_text(char *to, const char *prefix, span text);

/* A number as someone typed it, such as -1,5. It may need quotes, but a ' would turn it into text. */
char *csv_print_typed_number(char *to, span text, char delimiter);

#endif
