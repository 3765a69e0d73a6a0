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
static void note_range(rank *self, span type, span parameters, const char *name)
{
    size_t slash = strcspn(name, "/");
    bool family = type.size == slash + 2 && strncasecmp(type.bytes, name, slash + 1) == 0 && span_end(type)[-1] == '*';
    int precision = span_is_like(type, name) ? NAMED : family ? ANY_SUBTYPE : span_is(type, "*/*");
    if (precision > self->precision)
        *self = (rank){precision, quality_of(parameters), type.bytes};
}

static bool outranks(rank a, rank b)
{
    if (a.quality != b.quality)
        return a.quality > b.quality;
    return a.precision != b.precision ? a.precision > b.precision : a.place < b.place;
}

static rank rank_of(const char *accept, const char *name)
{
    rank found = {0};
    for (const char *at = accept; at && *at;) {
        const char *end = strchrnul(at, ','), *type_end = at + strcspn(at, ",;");
        note_range(&found, span_trim(span_between(at, type_end)), span_between(type_end, end), name);
        at = end + (*end == ',');
    }
    return found;
}

const row_writer *accept_writer(const char *accept)
{
    static const row_writer *const WRITERS[] = {&JSON_WRITER, &CSV_WRITER, &NPZ_WRITER, NULL};
    const row_writer *best = WRITERS[0];
    for (const row_writer *const *each = WRITERS + 1; *each; each++) {
        rank found = rank_of(accept, (*each)->media_type);
        if (found.quality > 0 && outranks(found, rank_of(accept, best->media_type)))
            best = *each;
    }
    return best;
}

bool accept_names_events(const char *accept)
{
    rank events = rank_of(accept, "text/event-stream");
    rank plain = rank_of(accept, accept_writer(accept)->media_type);
    return events.precision == NAMED && events.quality > 0 && events.quality >= plain.quality;
}
