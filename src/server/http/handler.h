/* libmicrohttpd's daemon, and what it calls on the network thread. */
#ifndef SERVER_HTTP_HANDLER_H
#define SERVER_HTTP_HANDLER_H

#include "server/http/state.h"

/* Serves the server's listening socket with at most `connections` open. Returns NULL on failure. */
struct MHD_Daemon *handler_start(server_state *server, size_t connections);

#endif
