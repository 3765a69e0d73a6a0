/* A job's progress and outcome as server-sent events. */
#ifndef SERVER_EVENTS_H
#define SERVER_EVENTS_H

#include "server/exchange.h"

/* Opens the stream of a submitted job. Returns false if there is no memory for it. */
bool events_reply(server_exchange *exchange);

#endif
