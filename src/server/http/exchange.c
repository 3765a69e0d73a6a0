/* The life of an exchange, and how it passes between the network thread and a job thread. */
#include "server/http/exchange.h"

#include <stdlib.h>
#include <string.h>

#include "server/http/refusal.h"
#include "server/observe/text_buffer.h"
#include "server/process/clock.h"

server_exchange *exchange_open(server_state *server, server_connection *connection, struct MHD_Connection *http)
{
    server_exchange *exchange = malloc(sizeof *exchange);
    if (!exchange)
        return NULL;
    memset(exchange, 0, offsetof(server_exchange, id));
    exchange->server = server;
    exchange->http = http;
    exchange->connection = connection;
    exchange->began = exchange->phase_began = clock_now();
    exchange->method = exchange->route_name = "other";
    text_buffer id = buffer_open(exchange->id, sizeof exchange->id);
    buffer_add_hexadecimal(&id, server->next_id++);
    memcpy(exchange->client, connection->client, sizeof exchange->client);
    job_open(&exchange->job, server->pool, &server->budget);
    server->exchanges++;

    pthread_mutex_lock(&server->lock);
    connection->exchange = exchange;
    exchange->admitted = connection_admit(server, connection);
    pthread_mutex_unlock(&server->lock);
    return exchange;
}

static void finish(server_exchange *exchange)
{
    server_state *server = exchange->server;
    exchange_record(exchange);
    job_close(&exchange->job);
    free(exchange->text);
    free(exchange);
    server->exchanges--;
}

/* The server is locked. */
static void enter(server_exchange *exchange, exchange_phase phase)
{
    exchange->phase = phase;
    exchange->phase_began = clock_now();
}

void exchange_enter(server_exchange *exchange, exchange_phase phase)
{
    pthread_mutex_lock(&exchange->server->lock);
    enter(exchange, phase);
    pthread_mutex_unlock(&exchange->server->lock);
}

void exchange_close(server_exchange *exchange)
{
    server_state *server = exchange->server;
    pthread_mutex_lock(&server->lock);
    if (!exchange->body_ended && refusal_has_reply(exchange))
        linger_add(&server->lingering, exchange->connection->socket, clock_now());
    exchange->connection->exchange = NULL;
    exchange->connection->idle_since = clock_now();
    exchange->connection->first_byte_at = 0;
    exchange->connection = NULL;
    if (exchange->phase == PHASE_WORKING)
        exchange_cancel(exchange, STOP_HANG_UP);
    bool last = exchange->phase != PHASE_WORKING;
    pthread_mutex_unlock(&server->lock);
    if (last)
        finish(exchange);
}

const char *exchange_header(const server_exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->http, MHD_HEADER_KIND, name);
}

/* The phase changes first, and the queue is called without the lock, since the job may end before it returns. The
 * watchdog may cancel the job in between, which then stops at its first check. */
bool exchange_submit(server_exchange *exchange)
{
    exchange_enter(exchange, PHASE_WORKING);
    exchange->submitted = exchange->stop == STOP_NONE && queue_submit(exchange->server->queue, &exchange->job);
    if (!exchange->submitted)
        exchange_enter(exchange, PHASE_REPLYING);
    return exchange->submitted;
}

void exchange_job_ended(server_job *job)
{
    server_exchange *exchange = (server_exchange *)((char *)job - offsetof(server_exchange, job));
    server_state *server = exchange->server;
    pthread_mutex_lock(&server->lock);
    bool last = !exchange->connection;
    struct MHD_Connection *waiting = exchange->suspended ? exchange->http : NULL;
    exchange->suspended = false;
    enter(exchange, PHASE_REPLYING);
    pthread_mutex_unlock(&server->lock);

    /* Outside the lock, which the network thread will want as soon as it wakes. A suspended connection cannot end. */
    if (waiting)
        MHD_resume_connection(waiting);
    if (last)
        finish(exchange);
}

/* Suspending under the lock makes sure that each suspension gets exactly one resumption, and gets it afterwards. */
bool exchange_wait(server_exchange *exchange, double wake_at)
{
    pthread_mutex_lock(&exchange->server->lock);
    bool working = exchange->phase == PHASE_WORKING;
    if (working) {
        exchange->suspended = true;
        exchange->wake_at = wake_at;
        MHD_suspend_connection(exchange->http);
    }
    pthread_mutex_unlock(&exchange->server->lock);
    return working;
}

void exchange_wake(server_exchange *exchange)
{
    if (exchange->suspended)
        MHD_resume_connection(exchange->http);
    exchange->suspended = false;
}

void exchange_cancel(server_exchange *exchange, stop_reason reason)
{
    if (exchange->stop == STOP_NONE)
        exchange->stop = reason;
    if (queue_cancel(exchange->server->queue, &exchange->job)) {
        enter(exchange, PHASE_REPLYING);
        exchange_wake(exchange);
    }
}
