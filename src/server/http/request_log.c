/* The log line and the metrics of a request that has ended. */
#include "server/http/exchange.h"
#include "server/observe/text_buffer.h"
#include "server/process/clock.h"

/* Logs the route's name and never the path or query, which may hold the user's data. */
void exchange_record(const server_exchange *exchange)
{
    const server_job *job = &exchange->job;
    double seconds = clock_now() - exchange->began;
    char members[LOG_MEMBERS_SIZE];
    text_buffer line = buffer_open(members, sizeof members);
    buffer_add_quoted(&line, "\"id\":", exchange->id);
    buffer_add_quoted(&line, ",\"client\":", exchange->client);
    buffer_add_quoted(&line, ",\"method\":", exchange->method);
    buffer_add_quoted(&line, ",\"route\":", exchange->route_name);
    buffer_add_count(&line, ",\"status\":", exchange->status);
    if (exchange->code)
        buffer_add_quoted(&line, ",\"code\":", exchange->code);
    buffer_add_count(&line, ",\"bytes_in\":", exchange->received);
    buffer_add_count(&line, ",\"bytes_out\":", exchange->sent);
    buffer_add_thousandths(&line, ",\"duration_ms\":", seconds * 1e3);
    if (exchange->submitted) {
        buffer_add_thousandths(&line, ",\"queue_ms\":", job->queue_ms);
        buffer_add_thousandths(&line, ",\"read_ms\":", job->reply.read_ms);
        buffer_add_thousandths(&line, ",\"fit_ms\":", job->reply.fit_ms);
        buffer_add_thousandths(&line, ",\"write_ms\":", job->reply.write_ms);
    }
    metrics_count(&exchange->server->metrics, exchange->route_name, exchange->status, seconds);
    log_members(exchange->server->log, exchange->status >= 500 ? "warning" : "info", "request", members);
}
