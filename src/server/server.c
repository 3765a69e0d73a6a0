/* Putting the server's parts together, and taking them apart in an order that loses no request. */
#include "server/server.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "server/http/exchange.h"
#include "server/http/handler.h"
#include "server/http/listener.h"
#include "server/http/watchdog.h"
#include "server/process/clock.h"
#include "server/process/system_limits.h"

/* How long requests are still served after readiness fails, for a balancer to notice. */
static const double NOTICE_SECONDS = 2;

enum {
    OWN_DESCRIPTORS = 32 + LINGER_SOCKETS, /* 32 for the standard three, the listener, signals, and libraries' files */
    MOST_OVERFLOW = 256,                   /* connections past the limit, accepted for probes and to be sent a 503 */
    POLL_MILLISECONDS = 5,
};

/* Returns how many connections may be open, including those past the limit. Lowers the limit if descriptors would run
 * out first. */
static size_t fit_connections(server_state *server)
{
    size_t *limit = &server->config.max_connections;
    size_t wanted = *limit + MOST_OVERFLOW + OWN_DESCRIPTORS, descriptors = system_descriptors(wanted);
    size_t all = descriptors > OWN_DESCRIPTORS + 2 ? descriptors - OWN_DESCRIPTORS : 2;
    size_t room = all - (size_t)fmin(MOST_OVERFLOW, ceil((double)all / 16));
    if (*limit > room) {
        log_line(server->log, "warning", "limit",
                 "\"message\":\"only %zu files may be open (ulimit -n), so --max-connections is %zu, not %zu\"",
                 descriptors, room, *limit);
        *limit = room;
    }
    return all;
}

static bool start_parts(server_state *server, int log_descriptor)
{
    const server_config *config = &server->config;
    return (server->log = log_open(log_descriptor)) && (server->pool = fitd_pool_create(config->threads)) &&
           (server->queue = queue_create(config->threads, config->queue, exchange_job_ended)) &&
           (server->daemon = handler_start(server, fit_connections(server))) &&
           (server->watchdog = watchdog_start(server));
}

/* Job threads may still be resuming connections, so they end before the daemon does. */
static void free_parts(server_state *server)
{
    if (server->watchdog)
        watchdog_stop(server->watchdog);
    if (server->queue)
        queue_stop(server->queue);
    if (server->daemon) {
        MHD_quiesce_daemon(server->daemon);
        MHD_stop_daemon(server->daemon);
    }
    if (server->queue)
        queue_destroy(server->queue);
    if (server->pool)
        fitd_pool_destroy(server->pool);
    if (server->log)
        log_close(server->log);
    linger_expire(&server->lingering, INFINITY);
    if (server->listener >= 0)
        close(server->listener);
    pthread_mutex_destroy(&server->metrics.lock);
    pthread_mutex_destroy(&server->lock);
    free(server);
}

static void log_start(const server_state *server, const char *host)
{
    const server_config *config = &server->config;
    log_line(server->log, "info", "start",
             "\"version\":\"%s\",\"host\":\"%s\",\"port\":%u,\"threads\":%zu,\"max_memory\":%zu,\"max_body\":%zu,"
             "\"max_connections\":%zu,\"queue\":%zu,\"timeout\":%g,\"token\":%s,\"instruction_set\":\"%s\","
             "\"blas_core\":\"%s\"",
             FITD_VERSION, host, server->port, config->threads, config->max_memory, config->max_body,
             config->max_connections, config->queue, config->timeout, config->token_file ? "true" : "false",
             fitd_instruction_set(), fitd_blas_core());
}

server_state *server_start(const server_config *config, int log_descriptor, char error[CONFIG_ERROR_SIZE])
{
    snprintf(error, CONFIG_ERROR_SIZE, "the system gives too few threads or too little memory; lower --threads");
    server_state *server = calloc(1, sizeof *server);
    if (!server)
        return NULL;
    server->config = *config;
    server->budget.limit = config->max_memory;
    server->budget.setting = "--max-memory";
    pthread_mutex_init(&server->lock, NULL);
    pthread_mutex_init(&server->metrics.lock, NULL);
    /* Ids count up from a random start, so that those of different replicas do not collide. */
    if (getrandom(&server->next_id, sizeof server->next_id, GRND_NONBLOCK) < 0)
        server->next_id = (uint64_t)(clock_seconds(CLOCK_REALTIME) * 1e9);

    listener_address bound;
    server->listener = access_load(&server->access, config, error) ? listener_open(config, &bound, error) : -1;
    if (server->listener < 0 || !start_parts(server, log_descriptor)) {
        free_parts(server);
        return NULL;
    }
    server->port = bound.port;
    log_start(server, bound.host);
    return server;
}

unsigned server_port(const server_state *server)
{
    return server->port;
}

/* Returns false if `interrupt` can be read. */
static bool pause_briefly(int interrupt)
{
    return poll(&(struct pollfd){.fd = interrupt, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0;
}

/* Shutting the socket down refuses new clients, which would otherwise hang in its backlog. */
static void stop_listening(server_state *server, server_stage stage)
{
    server->stage = stage;
    MHD_quiesce_daemon(server->daemon);
    shutdown(server->listener, SHUT_RDWR);
}

void server_drain(server_state *server, int interrupt)
{
    double began = clock_now(), end = began + server->config.drain_timeout;
    server->stage = STAGE_LEAVING;
    log_line(server->log, "info", "drain", "\"requests\":%zu", server->exchanges);
    while (clock_now() < fmin(began + NOTICE_SECONDS, end) && pause_briefly(interrupt))
        continue;
    stop_listening(server, STAGE_DRAINING);
    while (server->exchanges > 0 && clock_now() < end && pause_briefly(interrupt))
        continue;
}

void server_stop(server_state *server)
{
    size_t left = server->exchanges;
    stop_listening(server, STAGE_STOPPING);
    while (server->exchanges > 0) {
        watchdog_hurry(server->watchdog);
        pause_briefly(-1);
    }
    log_line(server->log, "info", "stop", "\"requests\":%zu", left);
    free_parts(server);
}
