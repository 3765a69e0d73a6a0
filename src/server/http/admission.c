/* The checks on a request's head, in order: framing, token, path, method, site, size, and room for it. */
#include "server/http/admission.h"

#include <string.h>
#include <strings.h>

#include "server/http/framing.h"
#include "server/http/pages.h"
#include "server/http/refusal.h"
#include "server/observe/text_buffer.h"

static const char *known_method(const char *method)
{
    static const char *const METHODS[] = {"POST", "GET", "HEAD", "OPTIONS", "PUT", "DELETE", "PATCH"};
    for (size_t i = 0; i < sizeof METHODS / sizeof *METHODS; i++)
        if (strcmp(method, METHODS[i]) == 0)
            return METHODS[i];
    return "other";
}

/* A caller's own id is kept only if it can stand as it is in a header and in the log. */
static void adopt_id(server_exchange *exchange)
{
    static const char PLAIN[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_.:;/+=@|";
    const char *id = exchange_header(exchange, "X-Request-Id");
    size_t size = id ? strlen(id) : 0;
    if (size > 0 && size < sizeof exchange->id && strspn(id, PLAIN) == size)
        memcpy(exchange->id, id, size + 1);
}

/* A request may name its target in full, as one to a proxy does (RFC 9112, section 3.2.2). */
static const char *without_authority(const char *target)
{
    const char *authority = *target == '/' ? NULL : strstr(target, "://");
    const char *path = authority ? strchr(authority + strlen("://"), '/') : target;
    return path ? path : "/";
}

static void find_target(server_exchange *exchange, const char *path)
{
    const api_route *route;
    for (size_t i = 0; (route = api_route_at(i)); i++) {
        if (strcmp(path, api_route_path(route)) == 0) {
            exchange->job.route = route;
            exchange->route_name = api_route_path(route);
            exchange->allowed_methods = "POST, OPTIONS";
            return;
        }
    }
    if (pages_find(exchange, path)) {
        exchange->route_name = exchange->page->name;
        exchange->allowed_methods = "GET, HEAD, OPTIONS";
    }
}

static void refuse_unknown_path(server_exchange *exchange)
{
    char paths[FITD_TEXT_SIZE];
    text_buffer list = buffer_open(paths, sizeof paths);
    for (size_t i = 0; api_route_at(i); i++) {
        buffer_add(&list, i ? ", " : "");
        buffer_add(&list, api_route_path(api_route_at(i)));
    }
    refuse(exchange, MHD_HTTP_NOT_FOUND, "not_found",
           "nothing is at this path; POST to one of %s, or GET /openapi.yaml", paths);
}

static bool is_authorised(const server_exchange *exchange, const char *path)
{
    return strncmp(path, "/v1/", strlen("/v1/")) != 0 ||
           access_allows(&exchange->server->access, exchange_header(exchange, "Authorization"));
}

/* A browser lets any page send a form or plain text anywhere, without a preflight. Such a page cannot read the reply,
 * but the work would be done. */
static bool is_unwanted_cross_site(const server_exchange *exchange)
{
    const char *site = exchange_header(exchange, "Sec-Fetch-Site");
    return exchange->job.route && !exchange->allowed_origin && site && strcasecmp(site, "cross-site") == 0;
}

static void check_target(server_exchange *exchange, const char *path)
{
    bool asks_options = strcmp(exchange->method, "OPTIONS") == 0;
    if (!asks_options && !is_authorised(exchange, path))
        refuse(exchange, MHD_HTTP_UNAUTHORIZED, "unauthorized",
               "the token is missing or wrong; send the header \"Authorization: Bearer TOKEN\"");
    else if (!exchange->allowed_methods)
        refuse_unknown_path(exchange);
    else if (!strstr(exchange->allowed_methods, exchange->method))
        refuse(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, "method_not_allowed", "%s takes only %s",
               exchange->asset ? exchange->asset->path : exchange->route_name, exchange->allowed_methods);
    else if (asks_options)
        exchange->page = &OPTIONS_PAGE;
    else if (is_unwanted_cross_site(exchange))
        refuse(exchange, MHD_HTTP_FORBIDDEN, "cross_site",
               "a page of another site sent this request; allow that page's origin with --cors-origin");
}

/* Refuses now what would be refused later, which spares the client its upload. */
static void check_room(server_exchange *exchange, size_t length)
{
    server_state *server = exchange->server;
    if (length > server->budget.limit)
        refuse(exchange, MHD_HTTP_CONTENT_TOO_LARGE, "memory_limit",
               "the body alone is larger than the %zu bytes of memory allowed (--max-memory); send less data",
               server->budget.limit);
    else if (server->stage >= STAGE_DRAINING)
        refuse_stopped(exchange, STOP_SHUTDOWN);
    else if (!exchange->admitted)
        refuse_stopped(exchange, STOP_CONNECTION_LIMIT);
    else if (queue_is_full(server->queue))
        refuse_full_queue(exchange);
}

static bool expects_continue(const server_exchange *exchange)
{
    const char *expect = exchange_header(exchange, "Expect");
    return expect && strcasecmp(expect, "100-continue") == 0;
}

bool admit(server_exchange *exchange, const char *method, const char *path, const char *version)
{
    const server_state *server = exchange->server;
    path = without_authority(path);
    exchange->method = known_method(method);
    exchange->allowed_origin = access_origin(&server->access, exchange_header(exchange, "Origin"));
    adopt_id(exchange);
    find_target(exchange, path);

    request_framing framing;
    if (!framing_read(exchange, version, &framing))
        return false;
    exchange->expected = framing.chunked ? server->config.max_body : framing.length;
    check_target(exchange, path);
    if (framing.length > server->config.max_body)
        refuse_large_body(exchange);
    if (!exchange->code && !exchange->page)
        check_room(exchange, framing.length);
    return !exchange->code ||
           (framing.length <= server->config.max_body + ADMISSION_DISCARD && !expects_continue(exchange));
}
