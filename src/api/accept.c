/* Which form of reply an Accept header asks for. */
#include "api/accept.h"

#include "format/number_text.h"
#include "table/span.h"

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

bool accept_prefers_csv(const char *accept)
{
    rank csv = {0}, json = {0}, events = {0};
    for (const char *at = accept; at && *at;) {
        const char *end = strchrnul(at, ','), *type_end = at + strcspn(at, ",;");
        span type = span_trim(span_between(at, type_end)), parameters = span_between(type_end, end);
        note_range(&csv, type, parameters, "text/csv", "text/*");
        note_range(&json, type, parameters, "application/json", "application/*");
        note_range(&events, type, parameters, "text/event-stream", "text/event-stream");
        at = end + (*end == ',');
    }
    bool streams = events.precision == NAMED && events.quality > 0;
    return csv.quality > 0 && !streams && outranks(csv, json);
}
