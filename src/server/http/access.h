/* Who may call: the bearer token, and the origins whose pages a browser should let in. */
#ifndef SERVER_HTTP_ACCESS_H
#define SERVER_HTTP_ACCESS_H

#include "server/process/config.h"

enum { ACCESS_TOKEN_SIZE = 4096, ACCESS_ORIGINS_SIZE = 8192 };

typedef struct server_access {
    size_t token_size; /* 0 if no token is needed */
    char token[ACCESS_TOKEN_SIZE];
    char origins[ACCESS_ORIGINS_SIZE]; /* one string after another, and then an empty one */
} server_access;

bool access_load(server_access *access, const server_config *config, char error[CONFIG_ERROR_SIZE]);

/* `authorization` is the header's value, or NULL. The time taken does not depend on how much of the token is right. */
bool access_allows(const server_access *access, const char *authorization);

/* The value for Access-Control-Allow-Origin, which lives as long as `access`, or NULL. `origin` may be NULL. */
const char *access_origin(const server_access *access, const char *origin);

#endif
