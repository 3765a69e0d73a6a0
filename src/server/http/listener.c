/* Opening the listening socket ourselves, so that a failure can name its cause. */
#include "server/http/listener.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int listen_at(const struct addrinfo *address)
{
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->ai_family == AF_INET6)
        setsockopt(listener, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    if (bind(listener, address->ai_addr, address->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static void find_address(int listener, listener_address *bound)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char port[NI_MAXSERV] = "";
    bound->host[0] = '\0';
    if (getsockname(listener, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, bound->host, sizeof bound->host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    bound->port = (unsigned)strtoul(port, NULL, 10);
}

int listener_open(const server_config *config, listener_address *bound, char error[CONFIG_ERROR_SIZE])
{
    char port[NI_MAXSERV];
    snprintf(port, sizeof port, "%zu", config->port);
    struct addrinfo *found, wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int failure = getaddrinfo(config->host, port, &wanted, &found);
    if (failure) {
        snprintf(error, CONFIG_ERROR_SIZE, "--host \"%.200s\": %s", config->host, gai_strerror(failure));
        return -1;
    }
    /* A name's next address is tried only where this one cannot be had at all, and not where the port is taken. */
    int listener = listen_at(found);
    for (const struct addrinfo *each = found->ai_next; each && listener < 0 && errno != EADDRINUSE;
         each = each->ai_next)
        listener = listen_at(each);
    if (listener < 0)
        snprintf(error, CONFIG_ERROR_SIZE, "cannot listen on %.200s port %s: %s (see --host and --port)", config->host,
                 port, strerror(errno));
    else
        find_address(listener, bound);
    freeaddrinfo(found);
    return listener;
}
