/* Each route gets its counts when it is first used. */
#include "server/observe/metrics.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

static const double BOUNDS[METRICS_BUCKETS] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25,    0.5,
                                               1,     2.5,    5,     10,   30,    60,   300, INFINITY};

static route_counts *counts_of(server_metrics *metrics, const char *route)
{
    for (size_t i = 0; i < metrics->count; i++)
        if (strcmp(metrics->routes[i].route, route) == 0)
            return &metrics->routes[i];
    if (metrics->count == METRICS_ROUTES)
        return NULL;
    metrics->routes[metrics->count].route = route;
    return &metrics->routes[metrics->count++];
}

void metrics_count(server_metrics *metrics, const char *route, unsigned status, double seconds)
{
    size_t bucket = 0;
    while (seconds > BOUNDS[bucket])
        bucket++;
    pthread_mutex_lock(&metrics->lock);
    route_counts *found = counts_of(metrics, route);
    if (found && status < METRICS_STATUSES) {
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

static void print_counts(FILE *file, const char *name, const route_counts *each)
{
    for (unsigned status = 0; status < METRICS_STATUSES; status++)
        if (each->by_status[status])
            fprintf(file, "%s{route=\"%s\",status=\"%u\"} %zu\n", name, each->route, status, each->by_status[status]);
}

static void print_histogram(FILE *file, const char *name, const route_counts *each)
{
    size_t total = 0;
    for (size_t bucket = 0; bucket < METRICS_BUCKETS; bucket++) {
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
        print_counts(file, COUNTS, &metrics->routes[i]);
    print_heading(file, DURATIONS, "histogram", "Time from a request's first line to the last byte of its reply.");
    for (size_t i = 0; i < metrics->count; i++)
        print_histogram(file, DURATIONS, &metrics->routes[i]);
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_print_value(FILE *file, const char *name, const char *help, double value)
{
    bool counter = strcmp(strrchr(name, '_'), "_total") == 0;
    print_heading(file, name, counter ? "counter" : "gauge", help);
    fprintf(file, "%s %.15g\n", name, value);
}
