/* The thread that looks after deadlines, hang-ups and the pace of events, for every connection. */
#ifndef SERVER_WATCHER_H
#define SERVER_WATCHER_H

#include "server/state.h"

typedef struct server_watcher server_watcher;

/* Returns NULL if the thread cannot be started. */
server_watcher *watcher_start(server_state *server);
void watcher_stop(server_watcher *watcher);

/* Has it make its next round now. */
void watcher_hurry(server_watcher *watcher);

#endif
