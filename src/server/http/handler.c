/* A request's way over the network thread: its first line, its head, each piece of its body, its end, and, after the
 * job, its reply. This thread only moves bytes. */
#include "server/http/handler.h"

#include <math.h>
#include <string.h>

#include "server/http/admission.h"
#include "server/http/events.h"
#include "server/http/framing.h"
#include "server/http/pages.h"
#include "server/http/refusal.h"
#include "server/http/reply.h"

/* libmicrohttpd reads a body in pieces of half of this, and clears all of it after every request. */
enum { CONNECTION_MEMORY = 64 << 10 };

static int socket_of(struct MHD_Connection *http)
{
    return MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static void *on_first_line(void *server, const char *target, struct MHD_Connection *http)
{
    (void)target;
    server_connection *connection = MHD_get_connection_info(http, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    return connection ? exchange_open(server, connection, http) : NULL;
}

/* From here on, returning false closes the connection, and on_completed then sends the refusal, if there is one. */

static bool reply(server_exchange *exchange, bool (*send)(server_exchange *))
{
    if (send(exchange))
        return true;
    refuse_stopped(exchange, STOP_NO_MEMORY);
    return false;
}

static bool reply_without_job(server_exchange *exchange)
{
    exchange_enter(exchange, PHASE_REPLYING);
    return reply(exchange, exchange->code ? reply_refusal : exchange->page->reply);
}

static bool on_head(server_exchange *exchange, const char *method, const char *path, const char *version)
{
    if (!admit(exchange, method, path, version))
        return reply_without_job(exchange);
    exchange_enter(exchange, PHASE_BODY);
    return true;
}

static bool on_body(server_exchange *exchange, const char *bytes, size_t size)
{
    size_t most = exchange->server->config.max_body;
    exchange->received += size;
    if (exchange->received > most && !exchange->code) {
        refuse_large_body(exchange);
        job_clear(&exchange->job);
    }
    if (!exchange->code && !exchange->page && job_append(&exchange->job, bytes, size, exchange->expected) != FITD_OK)
        refuse_failed_job(exchange);
    return exchange->stop == STOP_NONE && exchange->received <= most + ADMISSION_DISCARD;
}

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *name, size_t name_size,
                                     const char *value, size_t value_size)
{
    (void)kind;
    server_job *job = context;
    api_parameter *parameter = (api_parameter *)&job->request.query[job->request.query_count++];
    *parameter = (api_parameter){.name = fitd_copy(&job->run, name, name_size + 1, 1),
                                 .value = value ? fitd_copy(&job->run, value, value_size + 1, 1) : NULL,
                                 .name_size = name_size,
                                 .value_size = value_size};
    return MHD_YES;
}

static const char *copy_of_header(server_exchange *exchange, const char *name)
{
    const char *value = exchange_header(exchange, name);
    return value ? fitd_copy(&exchange->job.run, value, strlen(value) + 1, 1) : NULL;
}

/* The job gets copies, since it may outlive the connection whose memory holds the head. */
static bool describe_job(server_exchange *exchange)
{
    server_job *job = &exchange->job;
    job->request.accept = copy_of_header(exchange, "Accept");
    job->streams = api_route_streams(job->route, job->request.accept);
    job->request.content_type = copy_of_header(exchange, "Content-Type");
    job->request.content_encoding = copy_of_header(exchange, "Content-Encoding");
    job->request.max_body = exchange->server->config.max_body;
    size_t count = (size_t)MHD_get_connection_values_n(exchange->http, MHD_GET_ARGUMENT_KIND, NULL, NULL);
    if (count > 0 && (job->request.query = fitd_alloc(&job->run, count, sizeof(api_parameter))))
        MHD_get_connection_values_n(exchange->http, MHD_GET_ARGUMENT_KIND, add_parameter, job);
    return !fitd_failed(&job->run) && job_seal(job) == FITD_OK;
}

static bool on_job_ended(server_exchange *exchange)
{
    if (exchange->stop == STOP_HANG_UP)
        return false;
    if (!exchange->job.has_reply)
        refuse_failed_job(exchange);
    return reply(exchange, exchange->code ? reply_refusal : reply_result);
}

static bool start_job(server_exchange *exchange)
{
    if (!describe_job(exchange)) {
        refuse_failed_job(exchange);
        return reply_without_job(exchange);
    }
    if (!exchange_submit(exchange)) {
        if (exchange->stop == STOP_NONE)
            refuse_full_queue(exchange);
        return exchange->stop == STOP_NONE && reply(exchange, reply_refusal);
    }
    if (exchange->job.streams)
        return reply(exchange, events_reply);
    return exchange_wait(exchange, INFINITY) || on_job_ended(exchange);
}

/* A reply is not queued before the request's end unless it must be, since that would close the connection. */
static bool on_end(server_exchange *exchange)
{
    exchange->body_ended = true;
    return exchange->code || exchange->page ? reply_without_job(exchange) : start_job(exchange);
}

static bool advance(server_exchange *exchange, const char *bytes, size_t *size)
{
    size_t arrived = *size;
    *size = 0;
    if (arrived > 0)
        return on_body(exchange, bytes, arrived);
    return exchange->submitted ? on_job_ended(exchange) : on_end(exchange);
}

static enum MHD_Result on_request(void *server, struct MHD_Connection *http, const char *path, const char *method,
                                  const char *version, const char *bytes, size_t *size, void **context)
{
    server_exchange *exchange = *context;
    if (!exchange) {
        log_line(((server_state *)server)->log, "warning", "request", "\"status\":503,\"code\":\"memory_full\"");
        reply_raw_no_memory(socket_of(http));
        return MHD_NO;
    }
    bool open =
        exchange->phase == PHASE_HEAD ? on_head(exchange, method, path, version) : advance(exchange, bytes, size);
    return open ? MHD_YES : MHD_NO;
}

static void on_completed(void *server, struct MHD_Connection *http, void **context,
                         enum MHD_RequestTerminationCode termination)
{
    (void)server;
    server_exchange *exchange = *context;
    if (!exchange)
        return;
    const union MHD_ConnectionInfo *queued = MHD_get_connection_info(http, MHD_CONNECTION_INFO_HTTP_STATUS);
    if (queued && exchange->phase <= PHASE_BODY) {
        /* libmicrohttpd has answered by itself, as it does to bytes that are not HTTP. */
        exchange->status = queued->http_status;
        exchange->code = "bad_framing";
    } else if (!queued || termination != MHD_REQUEST_TERMINATED_COMPLETED_OK) {
        refuse_stopped(exchange, termination == MHD_REQUEST_TERMINATED_TIMEOUT_REACHED ? STOP_IDLE : exchange->stop);
    }
    if (!queued && refusal_has_reply(exchange))
        reply_raw_refusal(exchange);
    exchange_close(exchange);
}

/* When a head overflows its memory twice over, libmicrohttpd drops the request with no reply and no call of
 * on_completed. */
static void end_dropped(server_exchange *exchange)
{
    if (exchange->phase == PHASE_HEAD)
        framing_refuse_large_head(exchange);
    refuse_stopped(exchange, STOP_NO_MEMORY);
    reply_raw_refusal(exchange);
    exchange_close(exchange);
}

static void on_connection(void *server, struct MHD_Connection *http, void **context,
                          enum MHD_ConnectionNotificationCode change)
{
    server_connection *connection = *context;
    if (change == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = connection_open(server, socket_of(http),
                                   MHD_get_connection_info(http, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
    } else if (connection) {
        if (connection->exchange)
            end_dropped(connection->exchange);
        connection_close(server, connection);
    }
}

/* Leaves a "%" that begins no escape as it is. By itself, version 1.0 would empty the whole value. */
static size_t unescape(void *context, struct MHD_Connection *http, char *text)
{
    (void)context;
    (void)http;
    return MHD_http_unescape(text);
}

/* It uses poll, because the epoll loop of version 0.9.75 stalls when exactly 128 connections are ready. */
struct MHD_Daemon *handler_start(server_state *server, size_t connections)
{
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, server->listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)connections, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)ceil(server->config.idle_timeout), NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_first_line, server},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, server},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)unescape, NULL},
#if MHD_VERSION >= 0x01000000
        /* These versions unfold a header without a trace, which hides it from framing.c, unless told to refuse it. */
        {MHD_OPTION_CLIENT_DISCIPLINE_LVL, 1, NULL},
#endif
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_POLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                            on_request, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}
