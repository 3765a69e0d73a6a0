/* A job's progress and outcome as server-sent events. */
#ifndef SERVER_HTTP_EVENTS_H
#define SERVER_HTTP_EVENTS_H

#include "server/http/exchange.h"

/* Opens the stream of a submitted job. Returns false if there is no memory for it. */
bool events_reply(server_exchange *exchange);

#endif
