/* A short text, put together piece by piece.
 *
 * Every request has an id, a timing header and a line in the log. Through printf, those take as long as a small
 * prediction does. */
#ifndef SERVER_LINE_H
#define SERVER_LINE_H

#include <stddef.h>
#include <stdint.h>

/* The text always ends with a NUL. What does not fit is cut off. */
typedef struct line_writer {
    char *at, *last; /* where the NUL is, and the last place for it */
} line_writer;

/* `size` is at least 1. */
line_writer line_open(char *text, size_t size);

void line_add(line_writer *line, const char *text);

/* Adds `label`, and then `text` between quotes. It escapes nothing. */
void line_add_quoted(line_writer *line, const char *label, const char *text);

/* All sixteen digits. */
void line_add_hexadecimal(line_writer *line, uint64_t value);

/* Each of these adds `label` and then a number: one with zeros in front up to `width` digits; a count; and a value that
 * is not negative, with three decimals. */
void line_add_digits(line_writer *line, const char *label, uint64_t value, size_t width);
void line_add_count(line_writer *line, const char *label, uint64_t count);
void line_add_thousandths(line_writer *line, const char *label, double value);

#endif
