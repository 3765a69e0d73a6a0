/* Appending texts and whole numbers to a buffer of fixed size. */
#include "server/observe/text_buffer.h"

#include <math.h>
#include <string.h>

enum { MOST_DIGITS = 20 }; /* of 2⁶⁴ */

text_buffer buffer_open(char *text, size_t size)
{
    *text = '\0';
    return (text_buffer){.at = text, .last = text + size - 1};
}

static void add_bytes(text_buffer *buffer, const char *bytes, size_t size)
{
    size_t room = (size_t)(buffer->last - buffer->at);
    buffer->at = mempcpy(buffer->at, bytes, size < room ? size : room);
    *buffer->at = '\0';
}

void buffer_add(text_buffer *buffer, const char *text)
{
    add_bytes(buffer, text, strlen(text));
}

void buffer_add_quoted(text_buffer *buffer, const char *label, const char *text)
{
    buffer_add(buffer, label);
    add_bytes(buffer, "\"", 1);
    buffer_add(buffer, text);
    add_bytes(buffer, "\"", 1);
}

/* Inlined, so that each caller divides by a constant. */
static inline void add_in_base(text_buffer *buffer, uint64_t value, unsigned base, size_t width)
{
    char digits[MOST_DIGITS];
    size_t count = 0;
    for (; count < MOST_DIGITS && (value > 0 || count < width); value /= base)
        digits[MOST_DIGITS - ++count] = "0123456789abcdef"[value % base];
    add_bytes(buffer, digits + MOST_DIGITS - count, count);
}

void buffer_add_hexadecimal(text_buffer *buffer, uint64_t value)
{
    add_in_base(buffer, value, 16, 16);
}

void buffer_add_digits(text_buffer *buffer, const char *label, uint64_t value, size_t width)
{
    buffer_add(buffer, label);
    add_in_base(buffer, value, 10, width);
}

void buffer_add_count(text_buffer *buffer, const char *label, uint64_t count)
{
    buffer_add_digits(buffer, label, count, 1);
}

void buffer_add_thousandths(text_buffer *buffer, const char *label, double value)
{
    uint64_t thousandths = (uint64_t)llround(value * 1e3);
    buffer_add_count(buffer, label, thousandths / 1000);
    buffer_add_digits(buffer, ".", thousandths % 1000, 3);
}
