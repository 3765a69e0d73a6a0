/* Ten rounds a second over all connections, so that a request pays nothing for being watched.
 *
 * libmicrohttpd does not look at a suspended connection, and its own time-out counts only silence. The watcher never
 * closes a socket. It shuts it down, which the network thread then sees as the client's leaving. */
#include "server/watcher.h"

#include <malloc.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>

#include "server/clock.h"
#include "server/exchange.h"

static const double ROUND_SECONDS = 0.1;
static const double LAST_WORD_SECONDS = 0.5; /* for a reply that begins at or near the deadline, such as a 504 */
static const double VISIT_SECONDS = 1;       /* for a connection that came past the limit */

enum { TRIM_BYTES = 16 << 20 };

struct server_watcher {
    server_state *server;
    pthread_t thread;
    pthread_cond_t wanted;
    bool stopping;
    size_t peak; /* the most memory seen in use since the heap was trimmed */
};

/* Also has the kernel drop what it has not sent, rather than hold it for a client that does not read. */
static void cut(int socket)
{
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    shutdown(socket, SHUT_RDWR);
}

static bool has_hung_up(int socket)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLRDHUP}, 1, 0) > 0;
}

/* libmicrohttpd tells of a request only once its first line is whole, but the kernel knows when a byte last came. */
static void look_for_first_byte(server_connection *connection, double now)
{
    struct tcp_info info;
    if (connection->stirred || getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}))
        return;
    double arrived = now - info.tcpi_last_data_recv * 1e-3;
    if (arrived > connection->idle_since + ROUND_SECONDS)
        connection->stirred = arrived;
}

static void watch_between_requests(server_state *server, server_connection *connection, double now)
{
    const server_config *config = &server->config;
    if (config->timeout < config->idle_timeout)
        look_for_first_byte(connection, now);
    double patience = connection_admit(server, connection) ? config->idle_timeout : VISIT_SECONDS;
    if (now > connection->idle_since + patience || (connection->stirred && now > connection->stirred + config->timeout))
        shutdown(connection->socket, SHUT_RDWR);
}

static stop_reason reason_to_stop(const server_exchange *exchange, double now)
{
    const server_state *server = exchange->server;
    double age = now - exchange->began;
    if (exchange->stop != STOP_NONE)
        return exchange->stop;
    if (server->stage == STAGE_STOPPING)
        return STOP_SHUTDOWN;
    if (age > server->config.timeout)
        return STOP_DEADLINE;
    if (!exchange->admitted && age > VISIT_SECONDS)
        return STOP_CROWDED;
    if (exchange->phase == PHASE_HEAD && age > server->config.idle_timeout)
        return STOP_IDLE;
    return STOP_NONE;
}

static void watch_job(server_exchange *exchange, int socket, double now)
{
    stop_reason reason = has_hung_up(socket) ? STOP_HANG_UP : reason_to_stop(exchange, now);
    if (reason != STOP_NONE)
        exchange_cancel(exchange, reason);
    else if (now >= exchange->wake_at)
        exchange_wake(exchange);
}

/* A request that is still arriving loses only its own direction, so that it can be told why. */
static void watch_transfer(server_exchange *exchange, int socket, double now)
{
    stop_reason reason = reason_to_stop(exchange, now);
    if (reason == STOP_NONE)
        return;
    bool arriving = exchange->phase != PHASE_REPLYING && exchange->stop == STOP_NONE;
    exchange->stop = reason;
    if (arriving) {
        exchange->phase_began = now;
        shutdown(socket, SHUT_RD);
    } else if (now > exchange->phase_began + LAST_WORD_SECONDS) {
        cut(socket);
    }
}

static void make_round(server_state *server)
{
    double now = clock_now();
    for (server_connection *each = server->connections; each; each = each->next) {
        if (!each->exchange)
            watch_between_requests(server, each, now);
        else if (each->exchange->phase == PHASE_WORKING)
            watch_job(each->exchange, each->socket, now);
        else
            watch_transfer(each->exchange, each->socket, now);
    }
}

/* Large blocks go back to the system when they are freed, but many small ones would stay in malloc's heaps. */
static void trim_heap(server_watcher *watcher)
{
    size_t used = watcher->server->budget.used;
    if (used + TRIM_BYTES < watcher->peak)
        malloc_trim(0);
    else if (used < watcher->peak)
        return;
    watcher->peak = used;
}

static void *watch(void *argument)
{
    server_watcher *watcher = argument;
    pthread_mutex_t *lock = &watcher->server->lock;
    pthread_setname_np(pthread_self(), "fitd-watcher");
    for (bool stopping = false; !stopping; trim_heap(watcher)) {
        struct timespec next = clock_after(CLOCK_MONOTONIC, ROUND_SECONDS);
        pthread_mutex_lock(lock);
        if (!watcher->stopping)
            pthread_cond_timedwait(&watcher->wanted, lock, &next);
        make_round(watcher->server);
        stopping = watcher->stopping;
        pthread_mutex_unlock(lock);
    }
    return NULL;
}

server_watcher *watcher_start(server_state *server)
{
    server_watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return NULL;
    watcher->server = server;
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&watcher->wanted, &monotonic);
    pthread_condattr_destroy(&monotonic);
    if (pthread_create(&watcher->thread, NULL, watch, watcher) == 0)
        return watcher;
    free(watcher);
    return NULL;
}

void watcher_hurry(server_watcher *watcher)
{
    pthread_cond_signal(&watcher->wanted);
}

void watcher_stop(server_watcher *watcher)
{
    pthread_mutex_lock(&watcher->server->lock);
    watcher->stopping = true;
    pthread_mutex_unlock(&watcher->server->lock);
    watcher_hurry(watcher);
    pthread_join(watcher->thread, NULL);
    pthread_cond_destroy(&watcher->wanted);
    free(watcher);
}
