/* Bytes as text: its charset, its validity as UTF-8, and its lines. */
#ifndef FORMAT_TEXT_H
#define FORMAT_TEXT_H

#include "table/source.h"

/* Converts to UTF-8 from the declared charset, or from UTF-16 if none is declared and the text has its byte-order mark.
 * The result is the text itself, or else the start of a new block. */
fitd_status text_decode(fitd_run *run, span charset, const char *field, span *text);

span text_without_mark(span text);

/* Fails, naming the line in `document`, unless its part `text` is UTF-8 without a NUL. `field` may be NULL. */
fitd_status text_check(fitd_run *run, span text, span document, const char *field);

/* At most `size` bytes, ending between characters. */
span text_prefix(span text, size_t size);

/* Copies `text` as a C string in which bytes that are not UTF-8 become U+FFFD, which takes TEXT_MOST_GROWTH bytes.
 * Stops at a NUL, or once a character of the longest kind might not fit in `room`, and returns the rest. */
enum { TEXT_MOST_GROWTH = 3 };
span text_copy_valid(char *to, size_t room, span text);

static inline bool text_ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Where the line that holds `at` ends, and where the next begins. Each is `end` if there is none. */
const char *text_line_end(const char *at, const char *end);
const char *text_next_line(const char *at, const char *end);

/* Where the text's first `count` lines end, and where its last `count` begin. Empty lines at its very end do not
 * count. */
const char *text_after_lines(span text, size_t count);
const char *text_before_lines(span text, size_t count);

typedef enum text_quotes { TEXT_IGNORE_QUOTES, TEXT_PAIR_QUOTES } text_quotes;

/* Checks `text`, a part of the source's document, and gives the source pieces of whole lines, each with its lines as a
 * bound on its rows. With TEXT_PAIR_QUOTES no cut comes after an odd number of double quotes. */
fitd_status text_cut_lines(fitd_run *run, span text, text_quotes quotes, table_source *source);

#endif
