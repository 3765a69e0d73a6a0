/* The replies that need no job: probes, metrics, embedded files, and the answer to OPTIONS. */
#ifndef SERVER_HTTP_PAGES_H
#define SERVER_HTTP_PAGES_H

#include "server/http/exchange.h"

typedef struct server_page {
    const char *name;                         /* for logs and metrics */
    bool (*reply)(server_exchange *exchange); /* false if there is no memory for it */
} server_page;

/* Sets the exchange's page, and its asset if it is one. Returns false if there is none at this path. */
bool pages_find(server_exchange *exchange, const char *path);

extern const server_page OPTIONS_PAGE;

#endif
