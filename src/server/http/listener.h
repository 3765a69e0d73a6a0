/* The listening socket. */
#ifndef SERVER_HTTP_LISTENER_H
#define SERVER_HTTP_LISTENER_H

#include <netdb.h>

#include "server/process/config.h"

typedef struct listener_address {
    char host[NI_MAXHOST]; /* in figures */
    unsigned port;
} listener_address;

/* Returns the socket and says where it listens, or returns −1 and says why. */
int listener_open(const server_config *config, listener_address *bound, char error[CONFIG_ERROR_SIZE]);

#endif
