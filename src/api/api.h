/* The routes under /v1, as the server sees them: bytes and a few headers in, bytes out. Nothing here knows of HTTP
 * libraries or sockets. */
#ifndef API_API_H
#define API_API_H

#include <sys/uio.h>

#include "base/run.h"

/* A member of the query string, already percent-decoded. `value` is NULL where there was no "=". */
typedef struct api_parameter {
    const char *name, *value;
    size_t name_size, value_size;
} api_parameter;

/* Zero bytes that follow a body, so that readers may look a little past its end. */
enum { API_BODY_PADDING = 64 };

typedef struct api_request {
    const char *content_type, *content_encoding, *accept; /* each NULL if absent */
    const api_parameter *query;
    size_t query_count;
    char *body; /* a block of the run, never NULL; api_serve frees it, and sets this to NULL */
    size_t body_size;
    size_t max_body; /* the limit of what a compressed body unpacks to, or 0 for none */
    /* NULL, or a form that is in parts already, as a command's files are. The parts are then read instead of the body,
     * and `body` is only freed: it may be the block that holds one of them. */
    const struct form_part *parts;
    size_t part_count;
} api_request;

typedef struct api_reply {
    const char *content_type; /* a static string */
    struct iovec *pieces;     /* the body, in order; they and their bytes belong to the run. JSON is one line */
    size_t piece_count;
    char warnings[FITD_TEXT_SIZE];    /* codes for the Fitd-Warnings header, or empty */
    double read_ms, fit_ms, write_ms; /* for Server-Timing; set as far as the request got, on failure too */
} api_reply;

typedef struct api_route api_route;

/* The routes by index, from 0 until NULL. All take POST. */
const api_route *api_route_at(size_t index);
const char *api_route_path(const api_route *route);

/* Whether the reply to this Accept header, which may be NULL, goes in an event stream. It is then always JSON. */
bool api_route_streams(const api_route *route, const char *accept);

/* Reads the request, does the work and writes the reply. On failure the cause is in *fitd_error_of(run), with names and
 * lines filled in. */
fitd_status api_serve(fitd_run *run, const api_route *route, api_request *request, api_reply *reply);

/* An observer's report as a JSON object on one line. */
typedef struct api_progress_text {
    char text[192];
} api_progress_text;

api_progress_text api_progress(const char *stage, size_t iteration, double log_likelihood);

/* The HTTP status of a failure. The server decides that of FITD_CANCELLED, since it knows the reason. */
unsigned api_http_status(fitd_status status);

/* The error's own code, or else the usual one of its status. */
const char *api_error_code(const fitd_error *error);

/* Writes an RFC 9457 problem document on one line, with a NUL after it, and returns its length. It takes no memory, and
 * so cannot fail. */
enum { API_PROBLEM_SIZE = 6144 };
size_t api_problem(const fitd_error *error, unsigned http_status, char text[API_PROBLEM_SIZE]);

#endif
