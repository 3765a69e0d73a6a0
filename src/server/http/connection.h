/* The list of open connections, and the limit on their number. */
#ifndef SERVER_HTTP_CONNECTION_H
#define SERVER_HTTP_CONNECTION_H

#include <netinet/in.h>

#include "server/http/state.h"

typedef struct server_connection {
    LIST_ENTRY(server_connection) link;
    int socket; /* open for as long as the connection is in the list */
    char client[INET6_ADDRSTRLEN];
    bool admitted; /* within --max-connections; any other is served only pages */
    double idle_since;
    double first_byte_at;             /* of a request whose first line is not yet whole, or 0 */
    struct server_exchange *exchange; /* NULL between requests */
} server_connection;

/* Returns NULL if there is no memory. */
server_connection *connection_open(server_state *server, int socket, const struct sockaddr *address);
void connection_close(server_state *server, server_connection *connection);

/* Admits the connection if there is room for it by now, and says whether it is admitted. The server is locked. */
bool connection_admit(server_state *server, server_connection *connection);

#endif
