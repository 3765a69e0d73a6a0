/* The service's settings, from flags and the environment. */
#ifndef SERVER_PROCESS_CONFIG_H
#define SERVER_PROCESS_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { CONFIG_ERROR_SIZE = 512 };

/* Sizes are in bytes and times in seconds. Texts point into the arguments or the environment. */
typedef struct server_config {
    const char *host;
    size_t port, threads, max_body, max_memory, max_connections, queue;
    double timeout, idle_timeout, drain_timeout;
    const char *cors_origin, *token_file; /* each NULL if not set */
} server_config;

typedef enum config_outcome { CONFIG_SERVE, CONFIG_HELP, CONFIG_VERSION, CONFIG_WRONG } config_outcome;

/* With CONFIG_WRONG, `error` says which setting is at fault and what it takes. */
config_outcome config_read(server_config *config, int argc, char *const *argv, char error[CONFIG_ERROR_SIZE]);

void config_print_help(FILE *file);

#endif
