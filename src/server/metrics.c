/* A tally for each route, made when the route is first used. */
#include "server/metrics.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const double BOUNDS[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,    0.5,
                                1,     2.5,    5,     10,   30,    60,   300, INFINITY};

enum { BUCKETS = sizeof BOUNDS / sizeof *BOUNDS, MAX_ROUTES = 32, STATUSES = 600 };

typedef struct tally {
    const char *route;
    size_t by_status[STATUSES], by_duration[BUCKETS];
    double seconds;
} tally;

struct server_metrics {
    pthread_mutex_t lock;
    size_t count;
    tally tallies[MAX_ROUTES];
};

server_metrics *metrics_create(void)
{
    server_metrics *metrics = calloc(1, sizeof *metrics);
    if (metrics)
        pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

void metrics_destroy(server_metrics *metrics)
{
    pthread_mutex_destroy(&metrics->lock);
    free(metrics);
}

static tally *tally_of(server_metrics *metrics, const char *route)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (strcmp(metrics->tallies[i].route, route) == 0)
            return &metrics->tallies[i];
    if (metrics->count == MAX_ROUTES)
        return NULL;
    metrics->tallies[metrics->count].route = route;
    return &metrics->tallies[metrics->count++];
}

void metrics_count(server_metrics *metrics, const char *route, unsigned status, double seconds)
{
    size_t bucket = 0;
    while (seconds > BOUNDS[bucket])
        bucket++;
    pthread_mutex_lock(&metrics->lock);
    tally *found = tally_of(metrics, route);
    if (found && status < STATUSES) {
        found->by_status[status]++;
        found->by_duration[bucket]++;
        found->seconds += seconds;
    }
    pthread_mutex_unlock(&metrics->lock);
}

static void print_heading(FILE *file, const char *name, const char *type, const char *help)
{
    fprintf(file, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_counts(FILE *file, const char *name, const tally *each)
{
    for (unsigned status = 0; status < STATUSES; status++)
        if (each->by_status[status])
            fprintf(file, "%s{route=\"%s\",status=\"%u\"} %zu\n", name, each->route, status, each->by_status[status]);
}

static void print_histogram(FILE *file, const char *name, const tally *each)
{
    size_t total = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        char bound[16] = "+Inf";
        if (isfinite(BOUNDS[bucket]))
            snprintf(bound, sizeof bound, "%g", BOUNDS[bucket]);
        total += each->by_duration[bucket];
        fprintf(file, "%s_bucket{route=\"%s\",le=\"%s\"} %zu\n", name, each->route, bound, total);
    }
    fprintf(file, "%s_sum{route=\"%s\"} %.6f\n", name, each->route, each->seconds);
    fprintf(file, "%s_count{route=\"%s\"} %zu\n", name, each->route, total);
}

void metrics_print(server_metrics *metrics, FILE *file)
{
    static const char COUNTS[] = "fitd_requests_total", DURATIONS[] = "fitd_request_duration_seconds";
    pthread_mutex_lock(&metrics->lock);
    print_heading(file, COUNTS, "counter", "Requests that have ended, by route and status.");
    for (size_t i = 0; i < metrics->count; i++)
        print_counts(file, COUNTS, &metrics->tallies[i]);
    print_heading(file, DURATIONS, "histogram", "Time from a request's first line to the last byte of its reply.");
    for (size_t i = 0; i < metrics->count; i++)
        print_histogram(file, DURATIONS, &metrics->tallies[i]);
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_print_value(FILE *file, const char *name, const char *help, double value)
{
    bool counter = strcmp(strrchr(name, '_'), "_total") == 0;
    print_heading(file, name, counter ? "counter" : "gauge", help);
    fprintf(file, "%s %.15g\n", name, value);
}
