/* The ring of lingering sockets. */
#include "server/http/linger.h"

#include <fcntl.h>
#include <unistd.h>

static const double LINGER_SECONDS = 1; /* several round trips, even across the world */

static void close_oldest(linger_list *list)
{
    close(list->entries[list->first].socket);
    list->first = (list->first + 1) % LINGER_SOCKETS;
    list->count--;
}

void linger_add(linger_list *list, int socket, double now)
{
    if (list->count == LINGER_SOCKETS)
        close_oldest(list);
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return;
    size_t last = (list->first + list->count++) % LINGER_SOCKETS;
    list->entries[last].socket = copy;
    list->entries[last].until = now + LINGER_SECONDS;
}

void linger_expire(linger_list *list, double now)
{
    while (list->count > 0 && list->entries[list->first].until <= now)
        close_oldest(list);
}
