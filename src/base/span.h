/* A stretch of bytes that someone else owns, and that need not end in a NUL. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <string.h>

#include "base/run.h"

typedef struct span {
    const char *bytes;
    size_t size;
} span;

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline span span_between(const char *begin, const char *end)
{
    return (span){begin, (size_t)(end - begin)};
}

static inline const char *span_end(span text)
{
    return text.bytes + text.size;
}

/* Whether `part` begins in the very bytes of `whole`, or at their end. */
static inline bool span_within(span part, span whole)
{
    return (uintptr_t)part.bytes - (uintptr_t)whole.bytes <= whole.size;
}

static inline bool span_equal(span a, span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.bytes, b.bytes, a.size) == 0);
}

static inline bool span_is(span text, const char *word)
{
    return span_equal(text, span_of(word));
}

/* These two ignore the case of ASCII letters. */
bool span_is_like(span text, const char *word);
bool span_starts_like(span text, const char *prefix);

/* Without the ASCII white space and the no-break spaces at either end. */
span span_trim(span text);

/* Counts CR LF, LF and a lone CR as one line end each. */
size_t span_line_ends(span text);

/* A copy that ends in a NUL, or NULL if there is no memory. */
char *span_copy(fitd_run *run, span text);

/* A user's text made fit for a message: cut short, valid UTF-8, on one line. The result lasts to the end of the
 * statement: fitd_fail(run, …, "\"%s\" is not a number", span_show(cell).text). */
typedef struct span_shown {
    char text[72];
} span_shown;

span_shown span_show(span text);

#endif
