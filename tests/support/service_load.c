/* Loads for the service, and its metrics. */
#include "support/service_load.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/process/clock.h"

enum { PATIENCE_SECONDS = 30, LOOK_MICROSECONDS = 10000 };

double test_seconds(void)
{
    return clock_now();
}

char *load_table(size_t rows)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    unsigned short state[3] = {1, 2, 3};
    for (size_t row = 0; row < rows; row++) {
        double x = erand48(state) + erand48(state), y = erand48(state) + erand48(state);
        fprintf(file, "%c[%.4f,%.4f]", row ? ',' : '[', x + 1.5 * (double)(row % 2), y);
    }
    fputc(']', file);
    fclose(file);
    return text;
}

int load_endless_fit(const test_service *service, const char *headers)
{
    char *table = load_table(10000);
    int wire = wire_post(service, ENDLESS_FIT, headers, table);
    free(table);
    return wire;
}

void load_every_slot(const test_service *service, int wires[LOAD_SLOTS])
{
    for (size_t i = 0; i < LOAD_SLOTS; i++)
        wires[i] = load_endless_fit(service, "");
    service_await(service, "fitd_slots_busy", LOAD_SLOTS, LOAD_SLOTS);
}

int load_large_reply(const test_service *service)
{
    int wire = wire_post(service, "/v1/gmm/sample?rows=400000", "", "{\"model\":" SMALL_MODEL "}");
    ck_assert(wire_stirs(wire, PATIENCE_SECONDS * 1000));
    return wire;
}

void load_close_all(const int *wires, size_t count)
{
    for (size_t i = 0; i < count; i++)
        close(wires[i]);
}

void assert_serves(const test_service *service)
{
    http_reply reply = http_post(service, SHORT_FIT, SIX_ROWS);
    assert_status(&reply, 200);
    ck_assert_double_eq_tol(http_number(&reply, "model.means.1.0"), 11, 1e-6);
    http_free(&reply);
}

/* The number that follows `name` and `separator` at the start of a line, or 0. */
static double value_after(const char *text, const char *name, char separator)
{
    char wanted[256];
    int size = snprintf(wanted, sizeof wanted, "\n%s%c", name, separator);
    const char *line = strstr(text, wanted);
    return line ? strtod(line + size, NULL) : 0;
}

double service_metric(const test_service *service, const char *series)
{
    http_reply reply = http_get(service, "/metrics");
    assert_status(&reply, 200);
    ck_assert_msg(strchr(series, '{') || strstr(reply.body, series), "there is no metric %s", series);
    double value = value_after(reply.body, series, ' ');
    http_free(&reply);
    return value;
}

void service_await(const test_service *service, const char *series, double least, double most)
{
    double end = test_seconds() + PATIENCE_SECONDS, value;
    while ((value = service_metric(service, series)) < least || value > most) {
        ck_assert_msg(test_seconds() < end, "%s stays at %g, outside %g to %g", series, value, least, most);
        usleep(LOOK_MICROSECONDS);
    }
}

void service_await_rest(const test_service *service)
{
    service_await(service, "fitd_queue_length", 0, 0);
    service_await(service, "fitd_slots_busy", 0, 0);
    service_await(service, "fitd_memory_used_bytes", 0, 0);
}

size_t service_status(const test_service *service, const char *name)
{
    char path[64], text[8192] = "";
    snprintf(path, sizeof path, "/proc/%d/status", (int)service->pid);
    FILE *file = fopen(path, "re");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_gt(fread(text, 1, sizeof text - 1, file), 0);
    fclose(file);
    size_t value = (size_t)value_after(text, name, ':');
    ck_assert_msg(value > 0, "%s has no %s", path, name);
    return value;
}
