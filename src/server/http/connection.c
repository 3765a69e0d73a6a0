/* Adding connections to the list and taking them off it. */
#include "server/http/connection.h"

#include <arpa/inet.h>
#include <stdlib.h>

#include "server/process/clock.h"

bool connection_admit(server_state *server, server_connection *connection)
{
    if (!connection->admitted && server->admitted < server->config.max_connections) {
        connection->admitted = true;
        server->admitted++;
    }
    return connection->admitted;
}

static const void *host_of(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return &((const struct sockaddr_in6 *)address)->sin6_addr;
    return &((const struct sockaddr_in *)address)->sin_addr;
}

server_connection *connection_open(server_state *server, int socket, const struct sockaddr *address)
{
    server_connection *connection = malloc(sizeof *connection);
    if (!connection)
        return NULL;
    *connection = (server_connection){.socket = socket, .idle_since = clock_now()};
    inet_ntop(address->sa_family, host_of(address), connection->client, sizeof connection->client);
    pthread_mutex_lock(&server->lock);
    LIST_INSERT_HEAD(&server->connections, connection, link);
    connection_admit(server, connection);
    pthread_mutex_unlock(&server->lock);
    return connection;
}

void connection_close(server_state *server, server_connection *connection)
{
    pthread_mutex_lock(&server->lock);
    LIST_REMOVE(connection, link);
    server->admitted -= connection->admitted;
    pthread_mutex_unlock(&server->lock);
    free(connection);
}
