/* Which form of reply an Accept header asks for. */
#include "api/call/accept.h"

#include "base/span.h"
#include "format/number_text.h"

enum { ANY_TYPE = 1, ANY_SUBTYPE, NAMED };

typedef struct rank {
    int precision; /* 0 until a range has matched */
    double quality;
    const char *place;
} rank;

static double quality_of(span parameters)
{
    const char *end = span_end(parameters);
    for (const char *at = parameters.bytes; (at = memchr(at, ';', (size_t)(end - at)));) {
        span parameter = span_trim(span_between(++at, end));
        double quality;
        if (span_starts_like(parameter, "q=") && number_read(parameter.bytes + 2, end, '.', &quality))
            return quality;
    }
    return 1;
}

/* The most precise range that covers a type sets its quality. */
static void note_range(rank *self, span type, span parameters, const char *name, const char *family)
{
    int precision = span_is_like(type, name) ? NAMED : span_is_like(type, family) ? ANY_SUBTYPE : span_is(type, "*/*");
    if (precision > self->precision)
        *self = (rank){precision, quality_of(parameters), type.bytes};
}

static bool outranks(rank a, rank b)
{
    if (a.quality != b.quality)
        return a.quality > b.quality;
    return a.precision != b.precision ? a.precision > b.precision : a.place < b.place;
}

static rank rank_of(const char *accept, const char *name, const char *family)
{
    rank found = {0};
    for (const char *at = accept; at && *at;) {
        const char *end = strchrnul(at, ','), *type_end = at + strcspn(at, ",;");
        note_range(&found, span_trim(span_between(at, type_end)), span_between(type_end, end), name, family);
        at = end + (*end == ',');
    }
    return found;
}

bool accept_prefers_csv(const char *accept)
{
    rank csv = rank_of(accept, "text/csv", "text/*");
    return csv.quality > 0 && outranks(csv, rank_of(accept, "application/json", "application/*"));
}

bool accept_names_events(const char *accept)
{
    rank events = rank_of(accept, "text/event-stream", "text/*");
    return events.precision == NAMED && events.quality > 0;
}
