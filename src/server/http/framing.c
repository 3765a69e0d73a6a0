/* The rules of RFC 9112, sections 5 and 6, that keep one request from being smuggled inside another. */
#include "server/http/framing.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "server/http/refusal.h"

/* The head shares the connection's memory with the body's bytes and the reply's head, and must leave them room. */
enum { MOST_HEAD_BYTES = 32 << 10, MOST_HEAD_FIELDS = 200 };

typedef struct framing_headers {
    size_t lengths, codings;
    const char *length, *coding;
    bool malformed;
} framing_headers;

static bool is_token(const char *text, size_t size)
{
    size_t i = 0;
    while (i < size && (isalnum((unsigned char)text[i]) || (text[i] && strchr("-!#$%&'*+.^_`|~", text[i]))))
        i++;
    return size > 0 && i == size;
}

/* libmicrohttpd 0.9 joins a folded line to the header's name, not its value, in a copy that lies after the value. */
static bool was_folded(const char *name, const char *value)
{
    return (uintptr_t)name > (uintptr_t)value;
}

static enum MHD_Result look_at_header(void *context, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                      const char *value, size_t value_size)
{
    (void)kind;
    framing_headers *found = context;
    found->malformed |= !is_token(name, name_size) || was_folded(name, value) || memchr(value, '\r', value_size);
    if (strcasecmp(name, "Content-Length") == 0) {
        found->lengths++;
        found->length = value;
    } else if (strcasecmp(name, "Transfer-Encoding") == 0) {
        found->codings++;
        found->coding = value;
    }
    return MHD_YES;
}

static const char *ambiguity_of(const framing_headers *found, const char *version)
{
    if (found->malformed)
        return "a header is folded, or has a character that is not allowed in its name or value";
    if (found->lengths + found->codings > 1)
        return "the request has more than one Content-Length or Transfer-Encoding header; send exactly one";
    if (found->coding && strcasecmp(found->coding, "chunked") != 0)
        return "the only Transfer-Encoding that is read is \"chunked\"";
    if (found->coding && strcmp(version, MHD_HTTP_VERSION_1_0) == 0)
        return "HTTP/1.0 has no Transfer-Encoding; send a Content-Length";
    return NULL;
}

static bool head_is_too_large(struct MHD_Connection *http)
{
    enum MHD_ValueKind fields = MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND | MHD_COOKIE_KIND;
    return MHD_get_connection_info(http, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size > MOST_HEAD_BYTES ||
           MHD_get_connection_values_n(http, fields, NULL, NULL) > MOST_HEAD_FIELDS;
}

void framing_refuse_large_head(server_exchange *exchange)
{
    refuse(exchange, MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE, "header_limit",
           "the query string and headers may have %d bytes and %d fields between them; put long options in the body",
           MOST_HEAD_BYTES, MOST_HEAD_FIELDS);
}

bool framing_read(server_exchange *exchange, const char *version, request_framing *framing)
{
    framing_headers found = {0};
    MHD_get_connection_values_n(exchange->http, MHD_HEADER_KIND, look_at_header, &found);
    const char *ambiguity = ambiguity_of(&found, version);
    if (ambiguity)
        refuse(exchange, MHD_HTTP_BAD_REQUEST, "bad_framing", "%s", ambiguity);
    else if (head_is_too_large(exchange->http))
        framing_refuse_large_head(exchange);
    *framing =
        (request_framing){.chunked = found.coding, .length = found.length ? strtoull(found.length, NULL, 10) : 0};
    return !exchange->code;
}
