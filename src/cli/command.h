/* What the arguments ask for. A command is a route's path in words, and its flags are the route's options. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "api/call/route.h"

typedef struct cli_format {
    const char *name;   /* as a flag's value and a file's extension */
    const char *accept; /* the media type that is asked of the route */
} cli_format;

extern const cli_format CLI_JSON, CLI_CSV, CLI_NPZ, CLI_SUMMARY;

/* An option whose value is in a file. */
typedef struct cli_attachment {
    const char *option, *path;
} cli_attachment;

typedef struct cli_command {
    const api_route *route; /* NULL if help is wanted on all commands */
    route_options options;
    bool wants_help;

    const char **tables; /* paths, with "-" for standard input */
    size_t table_count;
    api_parameter query[ROUTE_MAX_OPTIONS];
    size_t query_count;
    cli_attachment attachments[ROUTE_MAX_OPTIONS];
    size_t attachment_count;

    const cli_format *format;     /* from --format, or else from the extension of --output; or NULL */
    const char *output, *charset; /* each NULL if not given */
    bool quiet;
    bool events; /* standard error is read by a program, and gets lines of JSON */
    size_t threads, max_memory;
} cli_command;

/* Reads argv[1] onward. A failure is a wrong use. The command's texts point into the arguments. */
fitd_status command_read(fitd_run *run, int argc, char **argv, cli_command *self);

/* The route's option with this name, in which a hyphen may stand for an underscore; or NULL. */
const option *command_find_option(const cli_command *self, span name);

bool command_gives(const cli_command *self, const char *name);

/* Gives an option a value, unless it has one. */
void command_default(cli_command *self, const char *name, const char *value);

typedef struct cli_name {
    char text[FITD_NAME_SIZE];
} cli_name;

/* "gmm fit" for /v1/gmm/fit, and "--max-rows" for max_rows. */
cli_name command_name(const api_route *route);
cli_name command_flag(const char *name);

#endif
