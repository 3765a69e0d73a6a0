/* Hang-ups and deadlines end a request's work and free its memory at whatever stage it is, and events tell of both. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fitd/gmm.h"
#include "support/service_load.h"
#include "support/suite.h"

#define FITS_WITH(status) "fitd_requests_total{route=\"/v1/gmm/fit\",status=\"" #status "\"}"
#define SAMPLES_WITH(status) "fitd_requests_total{route=\"/v1/gmm/sample\",status=\"" #status "\"}"

static int half_uploaded(const test_service *service)
{
    int wire = wire_open(service);
    wire_send(wire, "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Length: 4000000\r\n\r\n%2000000s", "[");
    return wire;
}

START_TEST(a_hang_up_frees_an_upload_and_a_reply)
{
    test_service service = service_start(NULL);
    int wire = _i ? load_large_reply(&service) : half_uploaded(&service);
    service_await(&service, "fitd_memory_used_bytes", _i ? LOAD_LARGE_REPLY : 2000000, INFINITY);
    close(wire);
    service_await_rest(&service);
    service_await(&service, _i ? SAMPLES_WITH(499) : FITS_WITH(499), 1, 1);
    service_stop(&service);
}
END_TEST

START_TEST(a_hang_up_ends_a_queued_and_a_running_fit)
{
    const char *headers = _i ? EVENTS_HEADER : "";
    test_service service = service_start("--threads", "1");
    int wires[LOAD_SLOTS];
    for (size_t i = 0; i < LOAD_SLOTS; i++)
        wires[i] = load_endless_fit(&service, headers);
    service_await(&service, "fitd_slots_busy", LOAD_SLOTS, LOAD_SLOTS);

    char *large = load_table(50000);
    int queued[] = {load_endless_fit(&service, headers), wire_post(&service, ENDLESS_FIT, headers, large)};
    service_await(&service, "fitd_queue_length", 2, 2);
    load_close_all(queued, 2);
    service_await(&service, FITS_WITH(499), 2, 2);
    ck_assert(service_metric(&service, "fitd_queue_length") == 0);
    ck_assert(service_metric(&service, "fitd_slots_busy") == LOAD_SLOTS);

    load_close_all(wires, LOAD_SLOTS);
    service_await_rest(&service);
    service_await(&service, FITS_WITH(499), LOAD_SLOTS + 2, LOAD_SLOTS + 2);
    free(large);
    service_stop(&service);
}
END_TEST

/* The clients stay connected, so only the deadline can have freed anything. */
START_TEST(the_deadline_ends_uploads_and_queued_and_running_fits)
{
    enum { FITS = LOAD_SLOTS + 2 };
    test_service service = service_start("--threads", "1", "--timeout", "1");
    int wires[FITS + 2] = {half_uploaded(&service), wire_open(&service)}, trickling = wire_open(&service);
    wire_send(wires[1], "POST " SHORT_FIT " HTTP/1.1\r\nHost: fitd\r\nContent-Le");
    for (size_t i = 2; i < FITS + 2; i++)
        wires[i] = load_endless_fit(&service, "");
    for (size_t sent = 0; wire_send(trickling, "P"); sent++) {
        ck_assert_uint_lt(sent, 400);
        usleep(50000);
    }
    service_await(&service, FITS_WITH(504), FITS + 1, FITS + 1);
    service_await_rest(&service);
    for (size_t i = 0; i < FITS + 2; i++)
        wire_assert_problem(wires[i], 504, "timeout");
    close(trickling);
    service_stop(&service);
}
END_TEST

START_TEST(the_deadline_cuts_off_a_slow_reader)
{
    test_service service = service_start("--timeout", SANITIZED ? "5" : "2");
    int wire = load_large_reply(&service);
    service_await(&service, SAMPLES_WITH(504), 1, 1);
    service_await_rest(&service);
    ck_assert_uint_lt(wire_drain(wire), LOAD_LARGE_REPLY);
    close(wire);
    service_stop(&service);
}
END_TEST

/* A few rows of the most columns that a full covariance may have, so each factorisation is as long as it can be. The
 * bound is on processor time, which a busy machine does not stretch. */
START_TEST(the_deadline_holds_on_the_widest_table)
{
    static const char *const PATHS[] = {"/v1/gmm/fit?covariance=full", "/v1/gmm/fit?components=2&covariance=VEV"};
    enum { ROWS = 12, COLUMNS = FITD_GMM_MAX_FULL_COLUMNS };
    char table[ROWS * COLUMNS * 3 + 1], *end = table;
    unsigned short state[3] = {1, 2, 3};
    for (size_t cell = 1; cell <= ROWS * COLUMNS; cell++)
        end += sprintf(end, "%ld%c", nrand48(state) % 100, cell % COLUMNS ? ',' : '\n');
    test_service service = service_start("--threads", "1", "--timeout", "0.5");
    http_reply reply = http_post(&service, PATHS[_i], table);
    ck_assert_msg(reply.status == 504 || reply.status == 200, "%.300s", reply.body);
    service_await_rest(&service);
    ck_assert_double_lt(service_metric(&service, "process_cpu_seconds_total"), SANITIZED ? 4 : 2);
    http_free(&reply);
    service_stop(&service);
}
END_TEST

typedef struct stream {
    http_reply reply;
    size_t progress_events, queued_events;
    double last_iteration;
    const char *last_name, *last_data;
} stream;

static void take_progress(stream *self, const char *data)
{
    cJSON *event = cJSON_Parse(data);
    const char *stage = cJSON_GetStringValue(cJSON_GetObjectItem(event, "stage"));
    const cJSON *likelihood = cJSON_GetObjectItem(event, "log_likelihood");
    self->last_iteration = cJSON_GetNumberValue(cJSON_GetObjectItem(event, "iteration"));
    ck_assert_msg(stage && self->last_iteration >= 0 && (cJSON_IsNull(likelihood) || cJSON_IsNumber(likelihood)), "%s",
                  data);
    self->progress_events++;
    self->queued_events += strcmp(stage, "queued") == 0;
    cJSON_Delete(event);
}

/* Asserts that the stream is progress events and then one other, each of two lines and an empty one. */
static stream read_stream(int wire)
{
    stream self = {.reply = wire_reply(wire)};
    close(wire);
    assert_status(&self.reply, 200);
    ck_assert_pstr_eq(http_header(&self.reply, "Content-Type"), "text/event-stream; charset=utf-8");
    char *rest = self.reply.body;
    while (!self.last_name) {
        const char *name = strsep(&rest, "\n"), *data = strsep(&rest, "\n"), *gap = strsep(&rest, "\n");
        ck_assert(rest && strncmp(name, "event: ", 7) == 0 && strncmp(data, "data: ", 6) == 0 && *gap == '\0');
        if (strcmp(name + 7, "progress") == 0) {
            take_progress(&self, data + 6);
        } else {
            self.last_name = name + 7;
            self.last_data = data + 6;
        }
    }
    ck_assert_str_eq(rest, "");
    ck_assert_uint_ge(self.progress_events, 1);
    return self;
}

START_TEST(the_last_event_holds_the_usual_reply)
{
    static const char *const CASES[][2] = {{SHORT_FIT, "result"}, {SHORT_FIT "&nonsense=1", "error"}};
    test_service service = service_start(NULL);
    char *table = load_table(20000);
    http_reply plain = http_post(&service, CASES[_i][0], table);
    stream events = read_stream(wire_post(&service, CASES[_i][0], EVENTS_HEADER, table));
    ck_assert_str_eq(events.last_name, CASES[_i][1]);
    ck_assert(strcmp(events.last_data, plain.body) == 0);
    http_free(&events.reply);
    http_free(&plain);
    free(table);
    service_stop(&service);
}
END_TEST

START_TEST(events_are_sent_only_where_they_are_wanted)
{
    test_service service = service_start(NULL);
    http_request requests[] = {
        {.path = SHORT_FIT, .body = SIX_ROWS, .headers = {"Accept: application/json, text/event-stream;q=0.1"}},
        {.path = "/v1/gmm/sample?rows=1",
         .body = "{\"model\":" SMALL_MODEL "}",
         .headers = {"Accept: text/event-stream"}}};
    for (size_t i = 0; i < 2; i++) {
        http_reply reply = http_send(&service, requests[i]);
        assert_status(&reply, 200);
        ck_assert_ptr_nonnull(reply.json);
        http_free(&reply);
    }
    service_stop(&service);
}
END_TEST

START_TEST(csv_gives_way_only_to_a_stream_that_is_sent)
{
    static const char BOTH[] = "Accept: text/csv, text/event-stream";
    test_service service = service_start(NULL);
    http_reply fit = http_send(&service, (http_request){.path = SHORT_FIT, .body = SIX_ROWS, .headers = {BOTH}});
    ck_assert_ptr_nonnull(strstr(fit.body, "event: result\ndata: {"));
    http_reply sample = http_send(
        &service,
        (http_request){.path = "/v1/gmm/sample?rows=1", .body = "{\"model\":" SMALL_MODEL "}", .headers = {BOTH}});
    ck_assert_pstr_eq(http_header(&sample, "Content-Type"), "text/csv; charset=utf-8");
    http_free(&fit);
    http_free(&sample);
    service_stop(&service);
}
END_TEST

START_TEST(progress_flows_while_queued_and_while_fitting)
{
    enum { SECONDS = 3 };
    test_service service = service_start("--threads", "1", "--timeout", "3");
    char *large = load_table(50000);
    int running = load_endless_fit(&service, EVENTS_HEADER), others[LOAD_SLOTS - 1];
    for (size_t i = 0; i < LOAD_SLOTS - 1; i++)
        others[i] = load_endless_fit(&service, "");
    service_await(&service, "fitd_slots_busy", LOAD_SLOTS, LOAD_SLOTS);
    int queued = wire_post(&service, ENDLESS_FIT, EVENTS_HEADER, large);

    stream streams[] = {read_stream(running), read_stream(queued)};
    ck_assert_double_gt(streams[0].last_iteration, 0);
    ck_assert_uint_ge(streams[1].queued_events, 2);
    for (size_t i = 0; i < 2; i++) {
        ck_assert(streams[i].progress_events >= SECONDS && streams[i].progress_events <= 10 * SECONDS);
        ck_assert_str_eq(streams[i].last_name, "error");
        ck_assert_ptr_nonnull(strstr(streams[i].last_data, "\"status\":504"));
        http_free(&streams[i].reply);
    }
    load_close_all(others, LOAD_SLOTS - 1);
    free(large);
    service_stop(&service);
}
END_TEST

START_TEST(the_example_script_prints_the_reply_or_fails)
{
    static const char *const PATHS[] = {SHORT_FIT, SHORT_FIT "&nonsense=1", "/nowhere"};
    test_service service = service_start(NULL);
    char *table = test_read_file("examples/data/faithful.csv", NULL);
    for (size_t i = 0; i < sizeof PATHS / sizeof *PATHS; i++) {
        char command[256], output[1 << 16] = "";
        snprintf(command, sizeof command,
                 "no_proxy='*' examples/progress.sh examples/data/faithful.csv '127.0.0.1:%u%s' 2>&1", service.port,
                 PATHS[i]);
        FILE *script = popen(command, "r");
        ck_assert_ptr_nonnull(script);
        ck_assert_uint_gt(fread(output, 1, sizeof output - 1, script), 0);
        http_reply plain = http_post(&service, PATHS[i], table);
        ck_assert_int_eq(pclose(script) == 0, plain.status == 200);
        ck_assert_ptr_nonnull(strstr(output, plain.body));
        ck_assert_int_eq(strstr(output, "stage ") != NULL, plain.status != 404);
        http_free(&plain);
    }
    free(table);
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_hang_up_frees_an_upload_and_a_reply, 0, 2);
    tcase_add_loop_test(tests, a_hang_up_ends_a_queued_and_a_running_fit, 0, 2);
    tcase_add_test(tests, the_deadline_ends_uploads_and_queued_and_running_fits);
    tcase_add_test(tests, the_deadline_cuts_off_a_slow_reader);
    tcase_add_loop_test(tests, the_deadline_holds_on_the_widest_table, 0, 2);
    tcase_add_loop_test(tests, the_last_event_holds_the_usual_reply, 0, 2);
    tcase_add_test(tests, events_are_sent_only_where_they_are_wanted);
    tcase_add_test(tests, csv_gives_way_only_to_a_stream_that_is_sent);
    tcase_add_test(tests, progress_flows_while_queued_and_while_fitting);
    tcase_add_test(tests, the_example_script_prints_the_reply_or_fails);
}
