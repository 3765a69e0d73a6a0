/* The server's own refusals, in words that name the limit and say what to do. */
#include "server/http/refusal.h"

#include <stdarg.h>

static void refuse_with(server_exchange *exchange, unsigned status, const fitd_error *error)
{
    if (exchange->code)
        return;
    exchange->status = status;
    exchange->code = api_error_code(error);
    exchange->problem_size = refusal_has_reply(exchange) ? api_problem(error, status, exchange->problem) : 0;
}

bool refusal_has_reply(const server_exchange *exchange)
{
    return exchange->status != STATUS_CLIENT_LEFT && exchange->status != MHD_HTTP_REQUEST_TIMEOUT;
}

void refuse(server_exchange *exchange, unsigned status, const char *code, const char *format, ...)
{
    fitd_error error = {
        .status = FITD_UNUSABLE, .code = code, .row = FITD_NONE, .line = FITD_NONE, .column = FITD_NONE};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.detail, sizeof error.detail, format, arguments);
    va_end(arguments);
    refuse_with(exchange, status, &error);
}

void refuse_stopped(server_exchange *exchange, stop_reason reason)
{
    const server_config *config = &exchange->server->config;
    switch (reason) {
    case STOP_NONE:
    case STOP_HANG_UP:
        refuse(exchange, STATUS_CLIENT_LEFT, "hang_up", "the client left");
        break;
    case STOP_IDLE:
        refuse(exchange, MHD_HTTP_REQUEST_TIMEOUT, "idle", "the client fell silent");
        break;
    case STOP_DEADLINE:
        refuse(exchange, MHD_HTTP_GATEWAY_TIMEOUT, "timeout",
               "the request did not end within the %g s allowed (--timeout); send less data, or ask for less work",
               config->timeout);
        break;
    case STOP_SHUTDOWN:
        refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "shutting_down",
               "this instance of the service is stopping; send the request again");
        break;
    case STOP_CONNECTION_LIMIT:
        refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "connections_full",
               "all %zu connections are in use (--max-connections); try again shortly", config->max_connections);
        break;
    case STOP_NO_MEMORY:
        refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "memory_full",
               "the system has no memory to give now; try again shortly");
        break;
    }
}

void refuse_large_body(server_exchange *exchange)
{
    refuse(exchange, MHD_HTTP_CONTENT_TOO_LARGE, "body_limit",
           "the body is larger than the %zu bytes allowed (--max-body); send fewer rows or columns",
           exchange->server->config.max_body);
}

void refuse_full_queue(server_exchange *exchange)
{
    refuse(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, "queue_full",
           "every job slot is busy, and the queue of %zu requests is full (--queue); try again shortly",
           exchange->server->config.queue);
}

void refuse_failed_job(server_exchange *exchange)
{
    server_job *job = &exchange->job;
    if (atomic_load(&job->cancelled))
        refuse_stopped(exchange, exchange->stop);
    else
        refuse_with(exchange, api_http_status(fitd_status_of(&job->run)), fitd_error_of(&job->run));
    job_clear(job);
}
