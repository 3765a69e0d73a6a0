/* The HTTP service as a whole: starting it, draining it and stopping it. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "server/process/config.h"

typedef struct server_state server_state;

/* Listens and serves on threads of its own, and logs to `log_descriptor`. On failure it returns NULL, and `error`
 * says why. The process must ignore SIGPIPE. */
server_state *server_start(const server_config *config, int log_descriptor, char error[CONFIG_ERROR_SIZE]);

unsigned server_port(const server_state *server);

/* Fails readiness, serves on while a balancer notices, and then waits for the requests in hand. Returns when they have
 * ended, the drain's time is up, or the descriptor `interrupt` can be read. */
void server_drain(server_state *server, int interrupt);

/* Refuses the work that is left, closes every connection and frees the server. */
void server_stop(server_state *server);

#endif
