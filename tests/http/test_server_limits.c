/* Each limit gives a refusal that names it, and the service goes on serving. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "server/process/system_limits.h"
#include "support/service_load.h"
#include "support/suite.h"

enum { MEBIBYTE = 1 << 20 };

/* A table that is valid at any size. */
static char *padded_table(size_t size)
{
    char *body = calloc(size + 1, 1);
    ck_assert_ptr_nonnull(body);
    memset(body, ' ', size);
    memcpy(body + size - strlen(SIX_ROWS), SIX_ROWS, sizeof SIX_ROWS);
    return body;
}

/* Sends the whole body before it listens, as most clients do. */
static http_reply upload(const test_service *service, const char *path, size_t size, bool chunked)
{
    char *body = padded_table(size);
    int wire = wire_open(service);
    if (chunked)
        ck_assert(wire_send(
            wire, "POST %s HTTP/1.1\r\nHost: fitd\r\nTransfer-Encoding: chunked\r\n\r\n%zx\r\n%s\r\n0\r\n\r\n", path,
            size, body));
    else
        ck_assert(wire_send(wire, "POST %s HTTP/1.1\r\nHost: fitd\r\nContent-Length: %zu\r\n\r\n%s", path, size, body));
    http_reply reply = wire_reply(wire);
    close(wire);
    free(body);
    return reply;
}

static void assert_names(http_reply reply, long status, const char *code, const char *flag)
{
    assert_problem(&reply, status, code);
    ck_assert_msg(strstr(reply.body, flag), "%s is not named in %s", flag, reply.body);
    ck_assert_int_eq(http_header(&reply, "Retry-After") != NULL, status == 503);
    http_free(&reply);
}

START_TEST(a_refusal_reaches_a_client_that_is_still_uploading)
{
    test_service service = service_start("--max-body", "1M");
    http_reply reply = upload(&service, SHORT_FIT, MEBIBYTE, _i);
    assert_status(&reply, 200);
    http_free(&reply);
    assert_names(upload(&service, SHORT_FIT, MEBIBYTE + 1, _i), 413, "body_limit", "--max-body");
    assert_names(upload(&service, SHORT_FIT, 17 * MEBIBYTE, _i), 413, "body_limit", "--max-body");
    assert_names(upload(&service, "/nowhere", 17 * MEBIBYTE, _i), 404, "not_found", "/v1/gmm/fit");
    service_await_rest(&service);
    service_stop(&service);
}
END_TEST

START_TEST(a_hopeless_body_is_not_waited_for)
{
    test_service service = service_start("--max-body", "1M");
    static const char *const HEADS[] = {"Expect: 100-continue\r\nContent-Length: 2000000", "Content-Length: 99000000"};
    for (size_t i = 0; i < 2; i++) {
        int wire = wire_open(&service);
        wire_send(wire, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\n%s\r\n\r\n", HEADS[i]);
        wire_assert_problem(wire, 413, "body_limit");
    }
    char *block = padded_table(MEBIBYTE);
    int wire = wire_open(&service);
    wire_send(wire, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nTransfer-Encoding: chunked\r\n\r\nffffffff\r\n");
    for (size_t sent = 0; wire_send_bytes(wire, block, MEBIBYTE); sent++)
        ck_assert_uint_lt(sent, 100);
    wire_assert_problem(wire, 413, "body_limit");
    free(block);
    service_stop(&service);
}
END_TEST

START_TEST(memory_tells_too_large_from_busy)
{
    test_service service = service_start("--max-memory", "16M");
    assert_names(upload(&service, SHORT_FIT, 17 * MEBIBYTE, false), 413, "memory_limit", "--max-memory");
    assert_names(upload(&service, SHORT_FIT, 17 * MEBIBYTE, true), 413, "memory_limit", "--max-memory");
    assert_names(http_post(&service, "/v1/gmm/sample?rows=9000000", "{\"model\":" SMALL_MODEL "}"), 413, "memory_limit",
                 "--max-memory");

    /* A promised body costs nothing until it comes. */
    int holder = wire_open(&service);
    wire_send(holder, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Length: %d\r\n\r\n", 12 * MEBIBYTE);
    for (int chunked = 0; chunked < 2; chunked++) {
        http_reply reply = upload(&service, SHORT_FIT, 12 * MEBIBYTE, chunked);
        assert_status(&reply, 200);
        http_free(&reply);
    }
    char *part = padded_table(11 * MEBIBYTE);
    wire_send(holder, "%s", part);
    service_await(&service, "fitd_memory_used_bytes", 11 * MEBIBYTE, 16 * MEBIBYTE);
    assert_names(upload(&service, SHORT_FIT, 12 * MEBIBYTE, false), 503, "memory_full", "--max-memory");
    assert_serves(&service);
    close(holder);
    service_await_rest(&service);
    free(part);
    service_stop(&service);
}
END_TEST

static void assert_ready(const test_service *service)
{
    http_reply reply = http_get(service, "/readyz");
    assert_status(&reply, 200);
    http_free(&reply);
}

START_TEST(capacity_fails_while_half_of_the_memory_is_held)
{
    test_service service = service_start("--max-memory", "16M");
    char *part = padded_table(9 * MEBIBYTE);
    int holder = wire_open(&service);
    wire_send(holder, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Length: %d\r\n\r\n%s", 10 * MEBIBYTE, part);
    service_await(&service, "fitd_memory_used_bytes", 9 * MEBIBYTE, INFINITY);
    assert_names(http_get(&service, "/readyz/capacity"), 503, "memory_full", "--max-memory");
    assert_ready(&service);
    close(holder);
    service_await_rest(&service);
    http_reply reply = http_get(&service, "/readyz/capacity");
    assert_status(&reply, 200);
    http_free(&reply);
    free(part);
    service_stop(&service);
}
END_TEST

START_TEST(a_full_queue_refuses_work_and_stays_ready)
{
    test_service service = service_start("--threads", "1", "--queue", _i ? "1" : "0");
    int wires[LOAD_SLOTS + 1];
    load_every_slot(&service, wires);
    if (_i)
        wires[LOAD_SLOTS] = load_endless_fit(&service, "");
    service_await(&service, "fitd_queue_length", _i, _i);
    assert_names(http_post(&service, SHORT_FIT, SIX_ROWS), 503, "queue_full", "--queue");
    wire_assert_problem(load_endless_fit(&service, EVENTS_HEADER), 503, "queue_full");
    assert_ready(&service);
    load_close_all(wires, LOAD_SLOTS + (size_t)_i);
    service_await_rest(&service);
    assert_serves(&service);
    service_stop(&service);
}
END_TEST

START_TEST(a_short_fit_passes_long_ones_that_hold_every_slot)
{
    enum { WAITING = 6 };
    test_service service = service_start("--threads", "1");
    int wires[LOAD_SLOTS + WAITING];
    load_every_slot(&service, wires);
    for (size_t i = 0; i < WAITING; i++)
        wires[LOAD_SLOTS + i] = load_endless_fit(&service, "");
    service_await(&service, "fitd_queue_length", WAITING, WAITING);
    assert_serves(&service);
    ck_assert(service_metric(&service, "fitd_queue_length") == WAITING);
    load_close_all(wires, LOAD_SLOTS + WAITING);
    service_stop(&service);
}
END_TEST

static void await_lowered_threads(const test_service *service, size_t wanted)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*", (int)service->pid);
    for (size_t looks = 0, lowered = SIZE_MAX; lowered != wanted; usleep(10000)) {
        ck_assert_msg(looks++ < 3000, "%zu threads have a lower priority, not %zu", lowered, wanted);
        glob_t threads;
        ck_assert_int_eq(glob(pattern, 0, NULL, &threads), 0);
        lowered = 0;
        for (size_t i = 0; i < threads.gl_pathc; i++)
            lowered += getpriority(PRIO_PROCESS, strtoul(basename(threads.gl_pathv[i]), NULL, 10)) >
                       getpriority(PRIO_PROCESS, service->pid);
        globfree(&threads);
    }
}

START_TEST(long_fits_that_share_a_core_lose_priority_and_their_slots_regain_it)
{
    test_service service = service_start("--threads", "1");
    for (size_t round = 0; round < 2; round++) {
        int wires[LOAD_SLOTS];
        load_every_slot(&service, wires);
        await_lowered_threads(&service, LOAD_SLOTS);
        load_close_all(wires, LOAD_SLOTS);
        await_lowered_threads(&service, 0);
    }
    service_stop(&service);
}
END_TEST

/* The fit is too long for a trial. */
START_TEST(a_fit_that_outlasts_its_trial_gives_the_same_bytes)
{
    static const char *const PATH = SANITIZED ? SHORT_FIT "&tolerance=0&accelerate=false&max_iterations=200"
                                              : SHORT_FIT "&tolerance=0&accelerate=false&max_iterations=10000";
    test_service service = service_start("--threads", "1");
    char *table = load_table(10000);
    http_reply alone = http_post(&service, PATH, table);
    int wires[LOAD_SLOTS];
    load_every_slot(&service, wires);
    int wire = wire_post(&service, PATH, "", table);
    service_await(&service, "fitd_queue_length", 1, 1);
    double used = service_metric(&service, "process_cpu_seconds_total");
    service_await(&service, "process_cpu_seconds_total", used + 0.3, INFINITY);
    load_close_all(wires, LOAD_SLOTS);
    http_reply tried = wire_reply(wire);
    assert_status(&tried, 200);
    ck_assert(strcmp(tried.body, alone.body) == 0);
    close(wire);
    http_free(&alone);
    http_free(&tried);
    free(table);
    service_await_rest(&service);
    service_stop(&service);
}
END_TEST

START_TEST(past_the_connection_limit_only_probes_are_served)
{
    test_service service = service_start("--max-connections", "2");
    int wires[] = {wire_open(&service), wire_open(&service)}, silent = wire_open(&service);
    assert_names(http_post(&service, SHORT_FIT, SIX_ROWS), 503, "connections_full", "--max-connections");
    assert_ready(&service);
    int stalled = wire_open(&service);
    wire_send(stalled, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\n");
    wire_assert_problem(stalled, 503, "connections_full");
    ck_assert(wire_stirs(silent, 20000) && wire_drain(silent) == 0);
    ck_assert(!wire_stirs(wires[0], 0));
    close(silent);
    load_close_all(wires, 2);
    service_await(&service, "fitd_connections", 0, 1);
    assert_serves(&service);
    service_stop(&service);
}
END_TEST

START_TEST(the_connection_limit_follows_the_descriptor_limit)
{
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){.rlim_cur = 64, .rlim_max = 256}), 0);
    test_service service = service_start(NULL);
    double limit = service_metric(&service, "fitd_connections_limit");
    ck_assert(limit > 128 && limit < 256);
    char *log = service_log(&service);
    ck_assert_ptr_nonnull(strstr(log, "ulimit -n"));
    free(log);
    service_stop(&service);
}
END_TEST

START_TEST(others_are_served_beside_900_stalled_connections)
{
    enum { STALLED = 900 };
    static const char *const BEGINNINGS[] = {"", "POST /v1/gm", "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-",
                                             "POST " SHORT_FIT
                                             " HTTP/1.1\r\nHost: fitd\r\nContent-Length: 900000000\r\n\r\n[1,"};
    ck_assert_uint_eq(system_descriptors(STALLED + 64), STALLED + 64);
    test_service service = service_start("--max-memory", "32M");
    int wires[STALLED];
    for (size_t i = 0; i < STALLED; i++)
        wire_send(wires[i] = wire_open(&service), "%s", BEGINNINGS[i % 4]);
    service_await(&service, "fitd_connections", STALLED, STALLED + 2);
    assert_ready(&service);
    assert_serves(&service);
    service_stop(&service);
    load_close_all(wires, STALLED);
}
END_TEST

START_TEST(silent_and_trickling_connections_are_closed)
{
    test_service service = service_start("--idle-timeout", "1");
    int reader = load_large_reply(&service), used = wire_post(&service, SHORT_FIT, "", SIX_ROWS);
    int silent[] = {wire_open(&service), wire_open(&service)}, trickling[] = {wire_open(&service), wire_open(&service)};
    int working = load_endless_fit(&service, "");
    wire_send(silent[1], "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Length: 9\r\n\r\n[1,");
    wire_send(trickling[1], "GET /healthz HTTP/1.1\r\nHost: fitd\r\n");
    for (size_t sent = 0; (wire_send(trickling[0], "a") + wire_send(trickling[1], "a")) > 0; sent++) {
        ck_assert_uint_lt(sent, 400);
        usleep(50000);
    }
    ck_assert(wire_drain(silent[0]) == 0 && wire_drain(silent[1]) == 0 && wire_drain(used) > 0);
    service_await(&service, "fitd_requests_total{route=\"/v1/gmm/sample\",status=\"408\"}", 1, 1);
    ck_assert_uint_lt(wire_drain(reader), LOAD_LARGE_REPLY);
    ck_assert_msg(!wire_stirs(working, 0), "a connection that waits for its fit is not idle");
    load_close_all((int[]){reader, used, silent[0], silent[1], trickling[0], trickling[1], working}, 7);
    service_await_rest(&service);
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_refusal_reaches_a_client_that_is_still_uploading, 0, 2);
    tcase_add_test(tests, a_hopeless_body_is_not_waited_for);
    tcase_add_test(tests, memory_tells_too_large_from_busy);
    tcase_add_test(tests, capacity_fails_while_half_of_the_memory_is_held);
    tcase_add_loop_test(tests, a_full_queue_refuses_work_and_stays_ready, 0, 2);
    tcase_add_test(tests, a_short_fit_passes_long_ones_that_hold_every_slot);
    tcase_add_test(tests, long_fits_that_share_a_core_lose_priority_and_their_slots_regain_it);
    tcase_add_test(tests, a_fit_that_outlasts_its_trial_gives_the_same_bytes);
    tcase_add_test(tests, past_the_connection_limit_only_probes_are_served);
    tcase_add_test(tests, the_connection_limit_follows_the_descriptor_limit);
    tcase_add_test(tests, others_are_served_beside_900_stalled_connections);
    tcase_add_test(tests, silent_and_trickling_connections_are_closed);
}
