/* The service as an operator sees it: its command line, its log, its metrics, and how it stops. */
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "support/service_load.h"
#include "support/suite.h"

static const struct {
    const char *flags[3], *says;
    int status;
} COMMANDS[] = {
    {{"--version"}, "fitd " FITD_VERSION "\n", 0},
    {{"--help"}, "--drain-timeout SECONDS", 0},
    {{"--max-body", "lots"}, "--max-body takes a size", 2},
    {{"--token-file", "/dev/null"}, "is empty", 1},
    {{"--token-file", "/no/such/file"}, "No such file", 1},
    {{"--cors-origin", "example.com"}, "such as https://example.com", 1},
};

static void assert_ends(const char *const *flags, int status, const char *says)
{
    test_service service = service_spawn(flags, -1);
    ck_assert_int_eq(service_wait(&service), status);
    char *log = service_log(&service);
    ck_assert_msg(strstr(log, says), "\"%s\" is not in: %s", says, log);
    free(log);
    close(service.log);
}

START_TEST(a_command_that_does_not_serve_says_why)
{
    for (size_t i = 0; i < sizeof COMMANDS / sizeof *COMMANDS; i++)
        assert_ends(COMMANDS[i].flags, COMMANDS[i].status, COMMANDS[i].says);
    test_service service = service_start(NULL);
    char port[16];
    snprintf(port, sizeof port, "%u", service.port);
    assert_ends((const char *[]){"--port", port, NULL}, 1, "already in use");
    service_stop(&service);
}
END_TEST

/* Debian installs each build of OpenBLAS in a folder of its own. */
START_TEST(an_unsafe_build_of_openblas_is_refused)
{
    static const char *const BUILDS[][2] = {{"/usr/lib/*/openblas-serial", "serial build"},
                                            {"/usr/lib/*/openblas-openmp", "OpenMP build"}};
    glob_t folders;
    ck_assert_msg(glob(BUILDS[_i][0], 0, NULL, &folders) == 0, "%s is not installed", BUILDS[_i][0]);
    setenv("LD_LIBRARY_PATH", folders.gl_pathv[0], 1);
    assert_ends((const char *[]){"--port", "0", NULL}, 1, BUILDS[_i][1]);
    globfree(&folders);
}
END_TEST

/* Every line must be JSON, and exactly one must have this id. The caller frees the result. */
static http_reply logged_request(const char *log, const char *id)
{
    http_reply found = {.body = strdup(id)};
    for (const char *line = log; *line; line = strchr(line, '\n') + 1) {
        cJSON *entry = cJSON_Parse(line);
        ck_assert_msg(cJSON_HasObjectItem(entry, "time"), "not a log line: %.200s", line);
        const char *its_id = cJSON_GetStringValue(cJSON_GetObjectItem(entry, "id"));
        if (its_id && strcmp(its_id, id) == 0) {
            ck_assert_ptr_null(found.json);
            found.json = entry;
        } else {
            cJSON_Delete(entry);
        }
    }
    ck_assert_ptr_nonnull(found.json);
    return found;
}

/* The time is in UTC, to the millisecond, and within the test's own run. */
static void assert_recent(const char *text, time_t began)
{
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S.", &parts);
    ck_assert_msg(rest && strlen(text) == strlen("2000-01-01T00:00:00.000Z") && rest[3] == 'Z', "time %s", text);
    ck_assert_msg(timegm(&parts) >= began && timegm(&parts) <= time(NULL) + 1, "time %s", text);
}

START_TEST(each_request_has_one_log_line_without_its_data)
{
    static const struct {
        http_request request;
        const char *route;
    } CASES[] = {
        {{.path = SHORT_FIT, .body = SIX_ROWS, .headers = {"X-Request-Id: trace-1", "Authorization: Bearer secret"}},
         "/v1/gmm/fit"},
        {{.path = SHORT_FIT "&secret=1", .body = "secret\n1\n2\n", .headers = {"X-Request-Id: \"secret"}},
         "/v1/gmm/fit"},
        {{.method = "secret", .path = "/secret"}, "other"},
    };
    enum { COUNT = sizeof CASES / sizeof *CASES };
    time_t began = time(NULL);
    test_service service = service_start(NULL);
    http_reply replies[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        replies[i] = http_send(&service, CASES[i].request);
    ck_assert_pstr_eq(http_header(&replies[0], "X-Request-Id"), "trace-1");
    test_service kept = {.log = dup(service.log)};
    service_stop(&service);

    char *log = service_log(&kept);
    ck_assert_ptr_null(strstr(log, "secret"));
    for (size_t i = 0; i < COUNT; i++) {
        http_reply line = logged_request(log, http_header(&replies[i], "X-Request-Id"));
        assert_recent(http_text(&line, "time"), began);
        ck_assert_str_eq(http_text(&line, "route"), CASES[i].route);
        ck_assert(http_number(&line, "status") == replies[i].status);
        ck_assert(http_number(&line, "bytes_out") == replies[i].body_size);
        if (replies[i].status != 200)
            ck_assert_str_eq(http_text(&line, "code"), http_text(&replies[i], "code"));
        http_free(&line);
        http_free(&replies[i]);
    }
    free(log);
    close(kept.log);
}
END_TEST

/* The log's reader either takes nothing after the first line, or has gone. */
START_TEST(a_blocked_or_broken_log_stalls_nothing)
{
    int ends[2];
    char first[4096] = "";
    ck_assert_int_eq(pipe2(ends, O_CLOEXEC), 0);
    test_service service = service_spawn((const char *[]){"--port", "0", "--max-connections", "10", NULL}, ends[1]);
    ck_assert_int_gt(read(ends[0], first, sizeof first - 1), 0);
    service.port = (unsigned)strtoul(strstr(first, "\"port\":") + strlen("\"port\":"), NULL, 10);
    if (_i)
        close(ends[0]);

    int wire = wire_open(&service);
    for (size_t i = 0; i < (_i ? 100 : 8000); i++) {
        wire_send(wire, "GET /healthz HTTP/1.1\r\nHost: fitd\r\nX-Request-Id: %0128zu\r\n\r\n", i);
        char reply[1024];
        ck_assert_int_gt(read(wire, reply, sizeof reply), 0);
    }
    close(wire);
    ck_assert(_i || service_metric(&service, "fitd_log_lines_dropped_total") > 0);
    assert_serves(&service);
    kill(service.pid, SIGINT);
    ck_assert_int_eq(service_wait(&service), 0);
}
END_TEST

START_TEST(metrics_count_by_route_and_status)
{
    test_service service = service_start("--threads", "3", "--max-memory", "64M");
    static const char *const PATHS[] = {SHORT_FIT, SHORT_FIT, "/v1/gmm/fit?nonsense=1", "/a", "/b"};
    for (size_t i = 0; i < sizeof PATHS / sizeof *PATHS; i++) {
        http_reply reply = http_post(&service, PATHS[i], SIX_ROWS);
        http_free(&reply);
    }
    static const struct {
        const char *series;
        double value;
    } EXPECTED[] = {
        {"fitd_requests_total{route=\"/v1/gmm/fit\",status=\"200\"}", 2},
        {"fitd_requests_total{route=\"/v1/gmm/fit\",status=\"422\"}", 1},
        {"fitd_requests_total{route=\"other\",status=\"404\"}", 2},
        {"fitd_request_duration_seconds_bucket{route=\"/v1/gmm/fit\",le=\"300\"}", 3},
        {"fitd_request_duration_seconds_bucket{route=\"/v1/gmm/fit\",le=\"+Inf\"}", 3},
        {"fitd_request_duration_seconds_count{route=\"/v1/gmm/fit\"}", 3},
        {"fitd_slots", 12},
        {"fitd_memory_limit_bytes", 64 << 20},
        {"fitd_ready", 1},
    };
    for (size_t i = 0; i < sizeof EXPECTED / sizeof *EXPECTED; i++)
        service_await(&service, EXPECTED[i].series, EXPECTED[i].value, EXPECTED[i].value);
    service_await(&service, "fitd_request_duration_seconds_sum{route=\"/v1/gmm/fit\"}", 1e-6, 60);
    service_stop(&service);
}
END_TEST

static void await_closed_port(const test_service *service)
{
    for (int wire; (wire = wire_try_open(service)) >= 0; usleep(20000))
        close(wire);
}

START_TEST(draining_serves_what_it_has_begun)
{
    test_service service = service_start(NULL);
    int begun = wire_open(&service), kept = wire_open(&service);
    wire_send(begun, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Length: 16\r\n\r\n[0,1,2,");
    service_await(&service, "fitd_memory_used_bytes", 1, 1e6);
    kill(service.pid, SIGTERM);
    service_await(&service, "fitd_ready", 0, 0);

    int probe = wire_open(&service), late = wire_post(&service, SHORT_FIT, "", SIX_ROWS);
    wire_send(probe, "GET /readyz HTTP/1.1\r\nHost: fitd\r\n\r\n");
    wire_assert_problem(probe, 503, "shutting_down");
    await_closed_port(&service);
    wire_send(kept, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Length: 16\r\n\r\n" SIX_ROWS);
    wire_assert_problem(kept, 503, "shutting_down");

    wire_send(begun, "10,11,12]");
    for (size_t i = 0; i < 2; i++) {
        http_reply reply = wire_reply(i ? begun : late);
        assert_status(&reply, 200);
        ck_assert_pstr_eq(http_header(&reply, "Connection"), "close");
        http_free(&reply);
    }
    ck_assert_int_eq(service_wait(&service), 0);
}
END_TEST

/* The drain ends when its time is up, or at a second signal. */
START_TEST(work_that_outlasts_the_drain_is_refused)
{
    test_service service = service_start("--threads", "1", "--drain-timeout", _i ? "9999" : "0.5");
    int reader = load_large_reply(&service), wires[LOAD_SLOTS + 2];
    load_every_slot(&service, wires);
    wire_send(wires[LOAD_SLOTS] = wire_open(&service),
              "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Length: 16\r\n\r\n[");
    wires[LOAD_SLOTS + 1] = load_endless_fit(&service, "");
    int stream = load_endless_fit(&service, EVENTS_HEADER);
    service_await(&service, "fitd_queue_length", 2, 2);
    kill(service.pid, SIGTERM);
    if (_i) {
        service_await(&service, "fitd_ready", 0, 0);
        kill(service.pid, SIGTERM);
    }
    for (size_t i = 0; i < LOAD_SLOTS + 2; i++)
        wire_assert_problem(wires[i], 503, "shutting_down");
    http_reply events = wire_reply(stream);
    ck_assert(strstr(events.body, "event: error\n") && strstr(events.body, "shutting_down"));
    http_free(&events);
    ck_assert_int_eq(service_wait(&service), 0);
    ck_assert_uint_lt(wire_drain(reader), LOAD_LARGE_REPLY);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_command_that_does_not_serve_says_why);
    if (access("/etc/debian_version", F_OK) == 0)
        tcase_add_loop_test(tests, an_unsafe_build_of_openblas_is_refused, 0, 2);
    tcase_add_test(tests, each_request_has_one_log_line_without_its_data);
    tcase_add_loop_test(tests, a_blocked_or_broken_log_stalls_nothing, 0, 2);
    tcase_add_test(tests, metrics_count_by_route_and_status);
    tcase_add_test(tests, draining_serves_what_it_has_begun);
    tcase_add_loop_test(tests, work_that_outlasts_the_drain_is_refused, 0, 2);
}
