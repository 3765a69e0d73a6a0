/* What the network thread, the job threads and the watchdog share. */
#ifndef SERVER_HTTP_STATE_H
#define SERVER_HTTP_STATE_H

#include <sys/queue.h>

#include "server/http/access.h"
#include "server/http/linger.h"
#include "server/jobs/queue.h"
#include "server/observe/log.h"
#include "server/observe/metrics.h"

typedef enum server_stage {
    STAGE_READY,
    STAGE_LEAVING,  /* readiness fails, and requests are still served */
    STAGE_DRAINING, /* new work is refused */
    STAGE_STOPPING, /* work in hand is refused too */
} server_stage;

typedef struct server_state {
    server_config config;
    server_access access;
    unsigned port;
    int listener;
    struct MHD_Daemon *daemon;
    struct server_watchdog *watchdog;
    server_log *log;
    server_metrics metrics;
    job_queue *queue;
    fitd_pool *pool;
    fitd_budget budget;
    _Atomic server_stage stage;
    atomic_size_t exchanges; /* begun and not yet freed */
    uint64_t next_id;        /* the network thread's */

    /* Guards what follows, the connections, and the marked part of each exchange. Take it before the queue's lock. */
    pthread_mutex_t lock;
    LIST_HEAD(, server_connection) connections;
    size_t admitted; /* connections that count towards the limit */
    linger_list lingering;
} server_state;

#endif
