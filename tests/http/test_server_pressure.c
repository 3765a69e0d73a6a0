/* More work than there is room for, and a soak of good, bad and abandoned requests.
 *
 * FITD_SOAK_SECONDS sets the soak's length, and has it print what the process holds as it goes. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/service_load.h"
#include "support/suite.h"

enum {
    CLIENTS = 16,
    ROUNDS = SANITIZED ? 2 : 3,
    ALLOWANCE_KIB = 64 << 10, /* as docs/operations.md states it */
    DRIFT_KIB = 8 << 10,
};

typedef struct crowd {
    const test_service *service;
    const char *path, *body;
    http_reply right;
    atomic_size_t served, refused;
} crowd;

static void *send_in_turn(void *argument)
{
    crowd *self = argument;
    for (size_t round = 0; round < ROUNDS; round++) {
        int wire = wire_post(self->service, self->path, "", self->body);
        http_reply reply = wire_reply(wire);
        if (reply.status == 200) {
            ck_assert(strcmp(reply.body, self->right.body) == 0);
            self->served++;
        } else {
            assert_problem(&reply, 503, NULL);
            ck_assert_ptr_nonnull(http_header(&reply, "Retry-After"));
            self->refused++;
        }
        http_free(&reply);
        close(wire);
    }
    return NULL;
}

/* Every reply must be the bytes that the request gets alone, or a 503, and there must be some of each. */
static void press(const test_service *service, const char *path, const char *body)
{
    crowd self = {.service = service, .path = path, .body = body};
    int wire = wire_post(service, path, "", body);
    self.right = wire_reply(wire);
    assert_status(&self.right, 200);
    close(wire);
    pthread_t clients[CLIENTS];
    for (size_t i = 0; i < CLIENTS; i++)
        ck_assert_int_eq(pthread_create(&clients[i], NULL, send_in_turn, &self), 0);
    for (size_t i = 0; i < CLIENTS; i++)
        pthread_join(clients[i], NULL);
    ck_assert_msg(self.served > 0 && self.refused > 0, "%zu served, %zu refused", self.served, self.refused);
    http_free(&self.right);
    service_await_rest(service);
}

START_TEST(under_overload_a_reply_is_right_or_a_503)
{
    test_service service = service_start("--threads", "1", "--queue", "2");
    char *table = load_table(10000);
    press(&service,
          SANITIZED ? SHORT_FIT "&starts=1&tolerance=0&accelerate=false&max_iterations=20"
                    : SHORT_FIT "&starts=1&tolerance=0&accelerate=false&max_iterations=300",
          table);
    free(table);
    service_stop(&service);
}
END_TEST

START_TEST(under_memory_pressure_a_reply_is_right_or_a_503)
{
    size_t limit_kib = SANITIZED ? 12 << 10 : 64 << 10;
    char limit[32], *table = load_table(SANITIZED ? 50000 : 300000), *body;
    snprintf(limit, sizeof limit, "%zuK", limit_kib);
    ck_assert_int_gt(asprintf(&body, "{\"model\":" SMALL_MODEL ",\"data\":%s}", table), 0);
    test_service service = service_start("--threads", "2", "--max-memory", limit);
    press(&service, "/v1/gmm/predict", body);
    if (!SANITIZED) {
        ck_assert_uint_le(service_status(&service, "VmHWM"), limit_kib + ALLOWANCE_KIB);
        service_await(&service, "process_resident_memory_bytes", 0, ALLOWANCE_KIB * 1024.0);
    }
    free(body);
    free(table);
    service_stop(&service);
}
END_TEST

typedef struct errand {
    const char *path, *headers;
    const char *body; /* NULL is a table of 10,000 rows */
    long status;      /* 0 if the client always leaves early */
} errand;

static const errand ERRANDS[] = {
    {SHORT_FIT, "", SIX_ROWS, 200},
    {SHORT_FIT "&starts=1&max_iterations=5", EVENTS_HEADER, NULL, 200},
    {"/v1/gmm/fit?covariance=auto&components=1,2", "Accept: text/csv\r\n", "a;b\n1;2\n2;\n3;5\n4;4\n5;9\n6;7\n7;7\n",
     200},
    {"/v1/gmm/predict", "", "{\"model\":" SMALL_MODEL ",\"data\":[[1,2]]}", 200},
    {"/v1/gmm/sample?rows=50000", "", "{\"model\":" SMALL_MODEL "}", 200},
    {"/v1/rvm/fit?target=y&gamma=1", "", "x,y\n0,0.1\n1,0.8\n2,0.9\n3,0.2\n4,-0.7\n5,-1\n", 200},
    {SHORT_FIT, "", "[[1,2],[3", 400},
    {SHORT_FIT, "Content-Length: 1\r\n", SIX_ROWS, 400},
    {SHORT_FIT, "", "[[1,2],[3]]", 422},
    {"/v1/gmm/sample?rows=90000000", "", "{\"model\":" SMALL_MODEL "}", 413},
    {"/nowhere", "", NULL, 404},
    {ENDLESS_FIT, "", NULL, 0},
    {ENDLESS_FIT, EVENTS_HEADER, NULL, 0},
};

/* A quarter of the clients leave in the middle of their upload. Returns −1 for those. */
static int begin_errand(const test_service *service, const errand *each, const char *table, unsigned short random[3])
{
    const char *body = each->body ? each->body : table;
    if (nrand48(random) % 4 > 0)
        return wire_post(service, each->path, each->headers, body);
    int wire = wire_open(service), part = (int)((size_t)nrand48(random) % strlen(body));
    wire_send(wire, "POST %s HTTP/1.1\r\nHost: fitd\r\nContent-Length: %zu\r\n\r\n%.*s", each->path, strlen(body), part,
              body);
    close(wire);
    return -1;
}

/* Others leave without their reply, politely or with a reset. */
static void end_errand(int wire, const errand *each, unsigned short random[3])
{
    if (each->status && nrand48(random) % 4 > 0) {
        http_reply reply = wire_reply(wire);
        assert_status(&reply, each->status);
        http_free(&reply);
    } else if (nrand48(random) % 2) {
        setsockopt(wire, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    }
    close(wire);
}

static size_t soak(const test_service *service, double seconds, unsigned short random[3])
{
    char *table = load_table(10000);
    size_t count = 0;
    for (double end = test_seconds() + seconds; test_seconds() < end; count += CLIENTS) {
        const errand *errands[CLIENTS];
        int wires[CLIENTS];
        size_t endless = 0;
        for (size_t i = 0; i < CLIENTS; i++) {
            /* Endless fits are kept fewer than the slots, or a fit behind them might outlast its trial and wait. */
            do
                errands[i] = &ERRANDS[(size_t)nrand48(random) % (sizeof ERRANDS / sizeof *ERRANDS)];
            while (errands[i]->status == 0 && endless++ >= LOAD_SLOTS);
            wires[i] = begin_errand(service, errands[i], table, random);
        }
        for (size_t i = 0; i < CLIENTS; i++)
            if (wires[i] >= 0)
                end_errand(wires[i], errands[i], random);
    }
    free(table);
    service_await_rest(service);
    return count;
}

static size_t open_descriptors(const test_service *service)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd", (int)service->pid);
    DIR *folder = opendir(path);
    ck_assert_ptr_nonnull(folder);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static double soak_seconds(void)
{
    const char *seconds = getenv("FITD_SOAK_SECONDS");
    return seconds ? strtod(seconds, NULL) : 4;
}

/* The first stretch warms the heaps and stacks up, and the others are held to what it left. */
START_TEST(a_soak_leaves_memory_threads_and_descriptors_flat)
{
    size_t stretches = soak_seconds() < 100 ? 2 : 10, warm_kib = 0;
    test_service service = service_start("--threads", "2", "--max-memory", "1G");
    size_t threads = service_status(&service, "Threads"), descriptors = open_descriptors(&service);
    unsigned short random[3] = {4, 5, 6};
    for (size_t stretch = 0; stretch < stretches; stretch++) {
        size_t requests = soak(&service, soak_seconds() / (double)stretches, random);
        for (size_t looks = 0;
             open_descriptors(&service) > descriptors || service_status(&service, "Threads") != threads; usleep(10000))
            ck_assert_msg(looks++ < 2000, "the descriptors or threads are not as they were");
        size_t resident_kib = service_status(&service, "VmRSS");
        if (getenv("FITD_SOAK_SECONDS"))
            fprintf(stderr, "%zu requests; then %zu KiB resident, %zu threads, %zu descriptors\n", requests,
                    resident_kib, service_status(&service, "Threads"), open_descriptors(&service));
        if (stretch == 0)
            warm_kib = resident_kib;
        else if (!SANITIZED)
            service_await(&service, "process_resident_memory_bytes", 0, (double)(warm_kib + DRIFT_KIB) * 1024);
    }
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 300 + soak_seconds());
    tcase_add_test(tests, under_overload_a_reply_is_right_or_a_503);
    tcase_add_test(tests, under_memory_pressure_a_reply_is_right_or_a_503);
    tcase_add_test(tests, a_soak_leaves_memory_threads_and_descriptors_flat);
}
