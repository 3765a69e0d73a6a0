/* Appending texts and whole numbers to a buffer of fixed size. */
#include "server/line.h"

#include <math.h>
#include <string.h>

enum { MOST_DIGITS = 20 }; /* of 2⁶⁴ */

line_writer line_open(char *text, size_t size)
{
    *text = '\0';
    return (line_writer){.at = text, .last = text + size - 1};
}

static void add_bytes(line_writer *line, const char *bytes, size_t size)
{
    size_t room = (size_t)(line->last - line->at);
    line->at = mempcpy(line->at, bytes, size < room ? size : room);
    *line->at = '\0';
}

void line_add(line_writer *line, const char *text)
{
    add_bytes(line, text, strlen(text));
}

void line_add_quoted(line_writer *line, const char *label, const char *text)
{
    line_add(line, label);
    add_bytes(line, "\"", 1);
    line_add(line, text);
    add_bytes(line, "\"", 1);
}

/* Inlined, so that each caller divides by a constant. */
static inline void add_in_base(line_writer *line, uint64_t value, unsigned base, size_t width)
{
    char digits[MOST_DIGITS];
    size_t count = 0;
    for (; count < MOST_DIGITS && (value > 0 || count < width); value /= base)
        digits[MOST_DIGITS - ++count] = "0123456789abcdef"[value % base];
    add_bytes(line, digits + MOST_DIGITS - count, count);
}

void line_add_hexadecimal(line_writer *line, uint64_t value)
{
    add_in_base(line, value, 16, 16);
}

void line_add_digits(line_writer *line, const char *label, uint64_t value, size_t width)
{
    line_add(line, label);
    add_in_base(line, value, 10, width);
}

void line_add_count(line_writer *line, const char *label, uint64_t count)
{
    line_add_digits(line, label, count, 1);
}

void line_add_thousandths(line_writer *line, const char *label, double value)
{
    uint64_t thousandths = (uint64_t)llround(value * 1e3);
    line_add_count(line, label, thousandths / 1000);
    line_add_digits(line, ".", thousandths % 1000, 3);
}
