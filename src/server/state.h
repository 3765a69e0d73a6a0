/* What the network thread, the job threads and the watcher share. */
#ifndef SERVER_STATE_H
#define SERVER_STATE_H

#include "server/access.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/queue.h"
#include "server/server.h"

typedef enum server_stage {
    STAGE_READY,
    STAGE_LEAVING,  /* readiness fails, and requests are still served */
    STAGE_DRAINING, /* new work is refused */
    STAGE_STOPPING, /* work in hand is refused too */
} server_stage;

struct server_state {
    server_config config;
    server_access access;
    unsigned port;
    int listener;
    struct MHD_Daemon *daemon;
    struct server_watcher *watcher;
    server_log *log;
    server_metrics *metrics;
    job_queue *queue;
    fitd_pool *pool;
    fitd_budget budget;
    _Atomic server_stage stage;
    atomic_size_t exchanges; /* begun and not yet freed */
    uint64_t next_id;        /* the network thread's */

    /* Guards what follows, the connections, and the marked part of each exchange. Take it before the queue's lock. */
    pthread_mutex_t lock;
    struct server_connection *connections;
    size_t admitted; /* connections that count towards the limit */
};

#endif
