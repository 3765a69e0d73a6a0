/* Counts and durations of requests, and their text for Prometheus. */
#ifndef SERVER_METRICS_H
#define SERVER_METRICS_H

#include <stdio.h>

typedef struct server_metrics server_metrics;

server_metrics *metrics_create(void);
void metrics_destroy(server_metrics *metrics);

/* `route` is a static string, one of a small set, so that the number of series is bounded. */
void metrics_count(server_metrics *metrics, const char *route, unsigned status, double seconds);
void metrics_print(server_metrics *metrics, FILE *file);

/* Prints a metric that has one value and no labels. A name that ends in _total is a counter, and any other a gauge. */
void metrics_print_value(FILE *file, const char *name, const char *help, double value);

#endif
