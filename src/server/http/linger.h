/* Sockets that are kept open for a moment after a refusal, though their connections have ended.
 *
 * Closing a socket that has unread bytes resets the connection. A peer that is still sending then fails on a write, and
 * may never read the refusal (RFC 9112, section 9.6). While the socket lingers unread, the peer's writes only stall. */
#ifndef SERVER_HTTP_LINGER_H
#define SERVER_HTTP_LINGER_H

#include <stddef.h>

enum { LINGER_SOCKETS = 32 };

/* A ring, oldest first. It is empty when zeroed. */
typedef struct linger_list {
    size_t first, count;
    struct {
        int socket;
        double until;
    } entries[LINGER_SOCKETS];
} linger_list;

/* Keeps a duplicate of the descriptor. If the list is full, the oldest is closed to make room. */
void linger_add(linger_list *list, int socket, double now);

/* Closes those whose time has come. A `now` of infinity closes all. */
void linger_expire(linger_list *list, double now);

#endif
