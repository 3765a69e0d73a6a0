/* Numbers to text and back, exactly, whatever the locale. */
#ifndef FORMAT_NUMBER_TEXT_H
#define FORMAT_NUMBER_TEXT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NUMBER_TEXT_LONGEST = 24, /* -2.2250738585072014e-308 */
    NUMBER_TEXT_ROOM = 48,    /* a printer may scribble on this many bytes from where a number begins */
    NUMBER_MAX_DECIMALS = 17,
    NUMBER_EXACT = -1, /* as a count of decimals: no rounding */
};

/* Each reader takes the longest number at `text` and returns where it ends, or NULL if there is none. A number past the
 * range of a double reads as an infinity; the words "inf" and "nan" are not numbers. */

/* An optional sign, digits with an optional decimal `mark`, and an optional exponent: also +1, .5, 5. and 007. */
const char *number_read(const char *text, const char *end, char mark, double *value);

/* JSON's grammar alone. */
const char *number_read_json(const char *text, const char *end, double *value);

/* Reads up to `most` JSON numbers that have a comma, and at most one space, between them, into `values` that lie
 * `stride` apart. Returns where the last one ends, or `text` if *count is 0. */
const char *number_read_json_run(const char *text, const char *end, double *values, size_t stride, size_t most,
                                 size_t *count);

/* Each printer returns the end of its text, which is valid JSON and has no closing NUL. */

/* The shortest text that reads back to the same bits: 0.1, 54, 2.6e-9. */
char *number_print(char *to, double value);

/* `count` values with commas between them, rounded to `decimals` places, from 0 to NUMBER_MAX_DECIMALS, or
 * NUMBER_EXACT. Trailing zeros are left off. A value that is not finite is written as `absent`, of at most four bytes.
 * Needs count × (NUMBER_TEXT_LONGEST + 1) + NUMBER_TEXT_ROOM bytes. */
char *number_print_run(char *to, const double *values, size_t count, int decimals, const char *absent);

char *number_print_integer(char *to, int64_t value);

#ifdef __cplusplus
}
#endif

#endif
