/* It looks at every connection ten times a second, so no request needs a timer of its own.
 *
 * libmicrohttpd does not look at a suspended connection, and its own time-out counts only silence. The watchdog never
 * closes a socket. It shuts it down, which the network thread then sees as the client's leaving. */
#include "server/http/watchdog.h"

#include <malloc.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>

#include "server/http/exchange.h"
#include "server/process/clock.h"

static const double ROUND_SECONDS = 0.1;
static const double GRACE_SECONDS = 0.5;  /* for a reply that begins at or near the deadline, such as a 504 */
static const double OVERFLOW_SECONDS = 1; /* for a connection that came past the limit */

enum { TRIM_BYTES = 16 << 20 };

struct server_watchdog {
    server_state *server;
    pthread_t thread;
    pthread_cond_t wanted;
    bool stopping;
    size_t peak; /* the most memory seen in use since the heap was trimmed */
};

/* Also has the kernel drop what it has not sent, rather than hold it for a client that does not read. */
static void reset_connection(int socket)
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
    if (connection->first_byte_at ||
        getsockopt(connection->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}))
        return;
    double arrived = now - info.tcpi_last_data_recv * 1e-3;
    if (arrived > connection->idle_since + ROUND_SECONDS)
        connection->first_byte_at = arrived;
}

static void watch_between_requests(server_state *server, server_connection *connection, double now)
{
    const server_config *config = &server->config;
    if (config->timeout < config->idle_timeout)
        look_for_first_byte(connection, now);
    double allowed = connection_admit(server, connection) ? config->idle_timeout : OVERFLOW_SECONDS;
    if (now > connection->idle_since + allowed ||
        (connection->first_byte_at && now > connection->first_byte_at + config->timeout))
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
    if (!exchange->admitted && age > OVERFLOW_SECONDS)
        return STOP_CONNECTION_LIMIT;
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

/* If the request is still arriving, only the reading side is shut down, so that the refusal can still be sent. */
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
    } else if (now > exchange->phase_began + GRACE_SECONDS) {
        reset_connection(socket);
    }
}

static void make_round(server_state *server)
{
    double now = clock_now();
    linger_expire(&server->lingering, now);
    for (server_connection *each = LIST_FIRST(&server->connections); each; each = LIST_NEXT(each, link)) {
        if (!each->exchange)
            watch_between_requests(server, each, now);
        else if (each->exchange->phase == PHASE_WORKING)
            watch_job(each->exchange, each->socket, now);
        else
            watch_transfer(each->exchange, each->socket, now);
    }
}

/* Large blocks go back to the system when they are freed, but many small ones would stay in malloc's heaps. */
static void trim_heap(server_watchdog *watchdog)
{
    size_t used = watchdog->server->budget.used;
    if (used + TRIM_BYTES < watchdog->peak)
        malloc_trim(0);
    else if (used < watchdog->peak)
        return;
    watchdog->peak = used;
}

static void *watch(void *argument)
{
    server_watchdog *watchdog = argument;
    pthread_mutex_t *lock = &watchdog->server->lock;
    pthread_setname_np(pthread_self(), "fitd-watchdog");
    for (bool stopping = false; !stopping; trim_heap(watchdog)) {
        struct timespec next = clock_after(CLOCK_MONOTONIC, ROUND_SECONDS);
        pthread_mutex_lock(lock);
        if (!watchdog->stopping)
            pthread_cond_clockwait(&watchdog->wanted, lock, CLOCK_MONOTONIC, &next);
        make_round(watchdog->server);
        stopping = watchdog->stopping;
        pthread_mutex_unlock(lock);
    }
    return NULL;
}

server_watchdog *watchdog_start(server_state *server)
{
    server_watchdog *watchdog = calloc(1, sizeof *watchdog);
    if (!watchdog)
        return NULL;
    watchdog->server = server;
    pthread_cond_init(&watchdog->wanted, NULL);
    if (pthread_create(&watchdog->thread, NULL, watch, watchdog) == 0)
        return watchdog;
    free(watchdog);
    return NULL;
}

void watchdog_hurry(server_watchdog *watchdog)
{
    pthread_cond_signal(&watchdog->wanted);
}

void watchdog_stop(server_watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->server->lock);
    watchdog->stopping = true;
    pthread_mutex_unlock(&watchdog->server->lock);
    watchdog_hurry(watchdog);
    pthread_join(watchdog->thread, NULL);
    pthread_cond_destroy(&watchdog->wanted);
    free(watchdog);
}
