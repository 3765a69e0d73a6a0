/* The list of open connections, and the limit on their number. */
#ifndef SERVER_CONNECTION_H
#define SERVER_CONNECTION_H

#include <netinet/in.h>

#include "server/state.h"

typedef struct server_connection {
    struct server_connection *next, **link; /* `link` is the pointer that leads here */
    int socket;                             /* open for as long as the connection is in the list */
    char client[INET6_ADDRSTRLEN];
    bool admitted;                    /* one that came past the limit may only probe, or hear why it is refused */
    double idle_since, stirred;       /* `stirred` is when the next request was seen to have begun, or 0 */
    struct server_exchange *exchange; /* NULL between requests */
} server_connection;

/* Returns NULL if there is no memory. */
server_connection *connection_open(server_state *server, int socket, const struct sockaddr *address);
void connection_close(server_state *server, server_connection *connection);

/* Admits the connection if there is room for it by now, and says whether it is admitted. The server is locked. */
bool connection_admit(server_state *server, server_connection *connection);

#endif
