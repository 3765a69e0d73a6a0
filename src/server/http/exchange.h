/* One request and its reply, from the request's first line until both its connection and its job have let go of it.
 *
 * Only the network thread uses an exchange, except that in PHASE_WORKING its job belongs to the queue. */
#ifndef SERVER_HTTP_EXCHANGE_H
#define SERVER_HTTP_EXCHANGE_H

#include <microhttpd.h>

#include "server/http/assets.h"
#include "server/http/connection.h"

enum { EXCHANGE_ID_SIZE = 129, EXCHANGE_EVENT_SIZE = 256 };

typedef enum exchange_phase { PHASE_HEAD, PHASE_BODY, PHASE_WORKING, PHASE_REPLYING } exchange_phase;

/* Why an exchange is cut short. */
typedef enum stop_reason {
    STOP_NONE,
    STOP_HANG_UP,
    STOP_IDLE,
    STOP_DEADLINE,
    STOP_SHUTDOWN,
    STOP_CONNECTION_LIMIT,
    STOP_NO_MEMORY,
} stop_reason;

typedef struct server_exchange {
    server_state *server;
    struct MHD_Connection *http;
    double began;
    bool admitted; /* its connection is within the limit */

    /* Other threads read these, so they change only under the server's lock. */
    server_connection *connection; /* NULL once it has let go */
    _Atomic exchange_phase phase;
    _Atomic stop_reason stop;
    double phase_began;
    double wake_at; /* when a suspended connection is resumed even if the job has not ended */
    bool suspended;

    /* What the request asks for. Texts are static. */
    const char *method, *route_name, *allowed_methods, *allowed_origin;
    const struct server_page *page;
    const server_asset *asset;
    size_t expected; /* the most bytes that the body may have */
    size_t received;
    bool body_ended, submitted;

    /* Its outcome. */
    unsigned status;  /* 0 until it is known */
    const char *code; /* NULL unless it is a refusal */
    size_t problem_size, sent;
    char *text; /* a reply that came from malloc */

    /* What is still to be sent, where the reply is handed over bit by bit. */
    struct iovec current, problem_piece;
    const struct iovec *pieces;
    size_t piece_count;
    enum { EVENTS_PROGRESS, EVENTS_OUTCOME, EVENTS_ENDED } events;
    double next_event;

    /* The members from here on are large, so exchange_open does not zero them. */
    char id[EXCHANGE_ID_SIZE], client[INET6_ADDRSTRLEN], event[EXCHANGE_EVENT_SIZE], problem[API_PROBLEM_SIZE];
    server_job job;
} server_exchange;

/* Returns NULL if there is no memory. */
server_exchange *exchange_open(server_state *server, server_connection *connection, struct MHD_Connection *http);

/* The connection lets go. The exchange is logged and freed, now or once its job has stopped. */
void exchange_close(server_exchange *exchange);

/* Logs and counts an exchange that has ended. */
void exchange_record(const server_exchange *exchange);

/* Moves on to PHASE_BODY or PHASE_REPLYING. */
void exchange_enter(server_exchange *exchange, exchange_phase phase);

/* A header of the request, or NULL. */
const char *exchange_header(const server_exchange *exchange, const char *name);

/* Hands the job to the queue. Returns false if that is full or the exchange has been stopped. */
bool exchange_submit(server_exchange *exchange);

/* For the queue to call. */
void exchange_job_ended(server_job *job);

/* Suspends the connection until the job ends or `wake_at` comes. Returns false instead if the job has ended. */
bool exchange_wait(server_exchange *exchange, double wake_at);

/* For the watchdog, with the server locked: resuming a suspended connection, and cancelling a job. */
void exchange_wake(server_exchange *exchange);
void exchange_cancel(server_exchange *exchange, stop_reason reason);

#endif
