/* What a route is: a path, its options, and a function that serves a call. */
#ifndef API_CALL_ROUTE_H
#define API_CALL_ROUTE_H

#include "api/api.h"
#include "api/options/option.h"

/* Options that several routes take. Each bit stands for one or more of them. */
enum {
    ROUTE_TABLE = 1,            /* the table `data`, with the options that say how to read it, columns and exclude */
    ROUTE_KEEP = 2,             /* keep */
    ROUTE_DECIMALS = 4,         /* decimals. These routes have per-row results, and so may reply in CSV or .npz */
    ROUTE_SEED = 8,             /* seed */
    ROUTE_ROW_WEIGHTS = 16,     /* row_weights */
    ROUTE_MODEL = 32,           /* model, which is required */
    ROUTE_COLUMN_TYPES = 64,    /* categorical and transform */
    ROUTE_EFFECTIVE_ROWS = 128, /* effective_rows */
};

typedef struct shared_options {
    unsigned delimiter, decimal_mark;
    bool header;
    size_t skip_lines, skip_footer;
    table_references missing;
    table_references columns, exclude, keep, categorical;
    option_by_column transform;
    size_t decimals;
    size_t seed;
    option_value row_weights;
    double effective_rows;
    span model;
} shared_options;

struct api_call;

struct api_route {
    const char *path;
    const char *about; /* what it does, in a line of the command's help */
    bool reports_progress;
    unsigned shared;       /* a set of the bits above */
    const option *options; /* the route's own, or NULL */
    fitd_status (*serve)(struct api_call *call);
};

/* A route's options, its own first. */
enum { ROUTE_MAX_OPTIONS = 64 };

typedef struct route_options {
    size_t count, own_count;
    const option *items[ROUTE_MAX_OPTIONS];
} route_options;

void route_list_options(const api_route *route, route_options *list);

/* The name that a client most likely meant: an option's or, with `or_data`, the table's. `close` is cleared if that is
 * only a guess. */
const char *route_nearest_option(const route_options *list, bool or_data, span name, bool *close);

#endif
