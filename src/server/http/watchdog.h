/* The thread that looks after deadlines, hang-ups and the pace of events, for every connection. */
#ifndef SERVER_HTTP_WATCHDOG_H
#define SERVER_HTTP_WATCHDOG_H

#include "server/http/state.h"

typedef struct server_watchdog server_watchdog;

/* Returns NULL if the thread cannot be started. */
server_watchdog *watchdog_start(server_state *server);
void watchdog_stop(server_watchdog *watchdog);

/* Has it make its next round now. */
void watchdog_hurry(server_watchdog *watchdog);

#endif
