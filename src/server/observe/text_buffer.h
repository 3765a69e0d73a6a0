/* A short text, put together piece by piece.
 *
 * Every request has an id, a timing header and a line in the log. Through printf, those take as long as a small
 * prediction does. */
#ifndef SERVER_OBSERVE_TEXT_BUFFER_H
#define SERVER_OBSERVE_TEXT_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* The text always ends with a NUL. What does not fit is cut off. */
typedef struct text_buffer {
    char *at, *last; /* where the NUL is, and the last place for it */
} text_buffer;

/* `size` is at least 1. */
text_buffer buffer_open(char *text, size_t size);

void buffer_add(text_buffer *buffer, const char *text);

/* Adds `label`, and then `text` between quotes. It escapes nothing. */
void buffer_add_quoted(text_buffer *buffer, const char *label, const char *text);

/* All sixteen digits. */
void buffer_add_hexadecimal(text_buffer *buffer, uint64_t value);

/* Each of these adds `label` and then a number: one with zeros in front up to `width` digits; a count; and a value that
 * is not negative, with three decimals. */
void buffer_add_digits(text_buffer *buffer, const char *label, uint64_t value, size_t width);
void buffer_add_count(text_buffer *buffer, const char *label, uint64_t count);
void buffer_add_thousandths(text_buffer *buffer, const char *label, double value);

#endif
