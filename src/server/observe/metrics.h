/* Counts and durations of requests, and their text for Prometheus. */
#ifndef SERVER_OBSERVE_METRICS_H
#define SERVER_OBSERVE_METRICS_H

#include <pthread.h>
#include <stdio.h>

enum { METRICS_BUCKETS = 17, METRICS_ROUTES = 32, METRICS_STATUSES = 600 };

typedef struct route_counts {
    const char *route;
    size_t by_status[METRICS_STATUSES], by_duration[METRICS_BUCKETS];
    double seconds;
} route_counts;

/* To begin, zero it and initialise the lock. */
typedef struct server_metrics {
    pthread_mutex_t lock;
    size_t count;
    route_counts routes[METRICS_ROUTES];
} server_metrics;

/* `route` is a static string, one of a small set, so that the number of series is bounded. */
void metrics_count(server_metrics *metrics, const char *route, unsigned status, double seconds);
void metrics_print(server_metrics *metrics, FILE *file);

/* Prints a metric that has one value and no labels. A name that ends in _total is a counter, and any other a gauge. */
void metrics_print_value(FILE *file, const char *name, const char *help, double value);

#endif
