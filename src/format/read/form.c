/* Splitting a form at its boundaries. Lines may end in LF alone, as in forms that are put together by hand. */
#include "format/read/form.h"

#include "format/text.h"

enum {
    LONGEST_BOUNDARY = 200, /* RFC 2046 allows 70, and some clients pass that */
    LONGEST_HEADERS = 16 << 10,
    BOUNDARIES_BETWEEN_CHECKS = 1 << 12,
};

/* Where the next semicolon outside quotes is, or `end`. */
static const char *parameter_end(const char *at, const char *end)
{
    for (bool quoted = false; at < end && (quoted || *at != ';'); at++) {
        quoted ^= *at == '"';
        at += quoted && *at == '\\' && end - at > 1;
    }
    return at;
}

span header_value(span header)
{
    return span_trim(span_between(header.bytes, parameter_end(header.bytes, span_end(header))));
}

span header_parameter(span header, const char *name)
{
    const char *end = span_end(header);
    for (const char *at = parameter_end(header.bytes, end), *next; at < end; at = next) {
        next = parameter_end(++at, end);
        const char *equals = memchr(at, '=', (size_t)(next - at));
        if (!equals || !span_is_like(span_trim(span_between(at, equals)), name))
            continue;
        span value = span_trim(span_between(equals + 1, next));
        bool quoted = value.size >= 2 && value.bytes[0] == '"' && span_end(value)[-1] == '"';
        return quoted ? (span){value.bytes + 1, value.size - 2} : value;
    }
    return (span){0};
}

static fitd_status refuse_form(fitd_run *run, const char *fault)
{
    return fitd_fail_as(run, FITD_MALFORMED, "malformed_form", NULL, "the multipart form is not well-formed: %s",
                        fault);
}

typedef struct boundary_line {
    const char *begin, *next; /* `begin` is NULL if none was found */
    bool last;
} boundary_line;

/* Whether the line that starts at `at` is a boundary and nothing more. `marker` is a line feed, -- and the boundary. */
static boundary_line boundary_at(const char *at, const char *end, span marker)
{
    size_t size = marker.size - 1;
    if ((size_t)(end - at) < size || memcmp(at, marker.bytes + 1, size) != 0)
        return (boundary_line){0};
    const char *after = at + size;
    if (end - after >= 2 && after[0] == '-' && after[1] == '-')
        return (boundary_line){at, end, true};
    while (after < end && (*after == ' ' || *after == '\t'))
        after++;
    return after < end && text_ends_line(*after) ? (boundary_line){at, text_next_line(after, end), false}
                                                 : (boundary_line){0};
}

static boundary_line find_boundary(fitd_run *run, const char *at, const char *end, span marker)
{
    boundary_line found = boundary_at(at, end, marker);
    for (size_t tries = 1; !found.begin && (at = memmem(at, (size_t)(end - at), marker.bytes, marker.size)); tries++) {
        found = boundary_at(++at, end, marker);
        if (tries % BOUNDARIES_BETWEEN_CHECKS == 0 && fitd_check(run) != FITD_OK)
            break;
    }
    return found;
}

static fitd_status read_header(fitd_run *run, span line, form_part *part)
{
    const char *colon = memchr(line.bytes, ':', line.size);
    if (!colon)
        return refuse_form(run, "a part's headers must be followed by an empty line");
    span name = span_between(line.bytes, colon), value = span_trim(span_between(colon + 1, span_end(line)));
    if (span_is_like(name, "Content-Disposition"))
        part->name = header_parameter(value, "name");
    else if (span_is_like(name, "Content-Type"))
        part->content_type = value;
    else if (span_is_like(name, "Content-Transfer-Encoding") && !span_is_like(value, "binary") &&
             !span_is_like(value, "8bit") && !span_is_like(value, "7bit"))
        return fitd_fail(run, FITD_UNSUPPORTED, NULL, "a part of the form is encoded as %s; send its bytes as they are",
                         span_show(value).text);
    return FITD_OK;
}

/* `text` runs from a boundary's next line to the start of the next boundary. */
static fitd_status read_part(fitd_run *run, span text, form_part *part)
{
    *part = (form_part){.content_type = span_of("")};
    const char *at = text.bytes, *end = span_end(text);
    for (; at < end && !text_ends_line(*at); at = text_next_line(at, end)) {
        const char *line_end = text_line_end(at, end);
        if (line_end - text.bytes > LONGEST_HEADERS)
            return refuse_form(run, "a part's headers are longer than the 16 KiB allowed");
        if (read_header(run, span_between(at, line_end), part) != FITD_OK)
            return fitd_status_of(run);
    }
    if (!part->name.bytes)
        return refuse_form(run, "a part has no Content-Disposition with a name");
    at = text_next_line(at, end);
    end -= end > at && end[-1] == '\n'; /* the last line end is the boundary's */
    end -= end > at && end[-1] == '\r';
    part->content = span_between(at, end);
    return FITD_OK;
}

fitd_status form_split(fitd_run *run, span body, span boundary, form_part *parts, size_t most, size_t *count)
{
    if (boundary.size == 0 || boundary.size > LONGEST_BOUNDARY)
        return refuse_form(run, "Content-Type gives no usable boundary; let the client write that header itself");
    char marker_text[3 + LONGEST_BOUNDARY] = "\n--";
    memcpy(marker_text + 3, boundary.bytes, boundary.size);
    span marker = {marker_text, 3 + boundary.size};

    boundary_line line = find_boundary(run, body.bytes, span_end(body), marker);
    if (!line.begin)
        return refuse_form(run, "the boundary that Content-Type gives is not in the body");
    for (*count = 0; !line.last; ++*count) {
        const char *begin = line.next;
        line = find_boundary(run, begin, span_end(body), marker);
        if (!line.begin)
            return refuse_form(run, "it ends before its closing boundary");
        if (*count == most)
            return fitd_fail(run, FITD_UNUSABLE, NULL, "the form has more than the %zu parts allowed", most);
        if (read_part(run, span_between(begin, line.begin), &parts[*count]) != FITD_OK)
            break;
    }
    return fitd_status_of(run);
}
