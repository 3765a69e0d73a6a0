/* The files that are built into the binary. mk/embed.mk makes the table. */
#ifndef SERVER_HTTP_ASSETS_H
#define SERVER_HTTP_ASSETS_H

#include <stddef.h>

typedef struct server_asset {
    const char *path, *content_type;
    const char *etag; /* from a hash of the bytes, with its quotes */
    const char *bytes;
    size_t size;
} server_asset;

/* The last entry has no path. */
extern const server_asset SERVER_ASSETS[];

#endif
