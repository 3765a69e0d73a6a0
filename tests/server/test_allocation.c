/* Fails each allocation of a request in turn, on every route. The reply must be the right one or a 503.
 *
 * The server runs inside this program, which replaces malloc, so allocations inside the libraries fail too. What leaks
 * from the budget is seen here, and any other leak under AddressSanitizer. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "server/http/state.h"
#include "server/server.h"
#include "support/service_load.h"
#include "support/suite.h"

/* The allocator that would have served: a sanitizer's if there is one, and otherwise glibc's. */
#if SANITIZED
#define NEXT(name) __interceptor_##name
#else
#define NEXT(name) __libc_##name
#endif
void *NEXT(malloc)(size_t size);
void *NEXT(calloc)(size_t count, size_t size);
void *NEXT(realloc)(void *block, size_t size);

/* These run before a sanitizer has set itself up. */
#define UNWATCHED __attribute__((no_sanitize("address", "thread", "undefined")))

/* The two kinds of thread are counted apart, since the order between them varies from run to run. */
static const char *const THREADS[] = {"fitd-slot", "MHD"};
static const char *_Atomic victim;
static atomic_long countdown;

UNWATCHED static bool is_thread(const char *wanted)
{
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    return strncmp(name, wanted, strlen(wanted)) == 0;
}

UNWATCHED static bool must_fail(void)
{
    const char *wanted = victim;
    if (!wanted || !is_thread(wanted) || --countdown != 0)
        return false;
    errno = ENOMEM;
    return true;
}

UNWATCHED void *malloc(size_t size)
{
    return must_fail() ? NULL : NEXT(malloc)(size);
}

/* The list that libmicrohttpd makes for each poll belongs to no request, and would shift the count by chance. */
UNWATCHED void *calloc(size_t nmemb, size_t size)
{
    bool for_poll = size == sizeof(struct pollfd) && victim && is_thread(THREADS[1]);
    return !for_poll && must_fail() ? NULL : NEXT(calloc)(nmemb, size);
}

UNWATCHED void *realloc(void *ptr, size_t size)
{
    return must_fail() ? NULL : NEXT(realloc)(ptr, size);
}

#define PEOPLE                                                                                                         \
    "name;x;y;kind;weight\nann;0,5;1;a;1\nbo;1,5;3;a;2\ncy;2,1;2;a;1\ndi;1,1;;;1\ned;10,2;12;b;1\nflo;11,4;11;b;"      \
    "1\ngus;12,3;14;b;1\nhal;10,9;15;;1\n"
#define CURVE "x,y,kind\n0,0.1,a\n1,0.8,a\n2,0.9,a\n3,0.2,b\n4,-0.7,b\n5,-1,c\n6,-0.3,c\n7,0.6,c\n"
#define PART(name) "--cut\r\nContent-Disposition: form-data; name=\"" name "\"\r\n\r\n"

/* In a body, %s stands for the reply to the case before. */
static const struct {
    const char *target, *headers, *body;
    long status;
} CASES[] = {
    {"POST /v1/gmm/fit", "Origin: https://a.example\r\n",
     "{\"components\":2,\"starts\":2,\"include\":[\"trace\",\"labels\"],\"data\":" SIX_ROWS "}", 200},
    {"POST /v1/gmm/sample?rows=3", "", "{\"model\":%s}", 200},
    {"POST /v1/gmm/fit?components=1,2&covariance=VVE,diag&starts=1&max_iterations=3&row_weights=weight", "", PEOPLE,
     200},
    {"POST /v1/gmm/predict?include=imputed,tail_probability&keep=*",
     "Content-Type: multipart/form-data; boundary=cut\r\nAccept: text/csv\r\n",
     PART("model") "%s\r\n" PART("data") PEOPLE "\r\n--cut--\r\n", 200},
    {"POST /v1/gmm/fit?known_labels=kind&columns=x,y&max_iterations=3", EVENTS_HEADER, PEOPLE, 200},
    {"POST /v1/gmm/fit?components=2&categorical=kind&transform=log&tails=heavy&starts=1&max_iterations=3", "", PEOPLE,
     200},
    {"POST /v1/gmm/predict?include=imputed,tail_probability", "",
     "{\"model\":%s,\"data\":[[1,null,\"a\",1],[9,12,null,2]]}", 200},
    {"POST /v1/gmm/fit?components=1,2&columns=x&starts=1&max_iterations=3&include=profile,candidate_models", "", PEOPLE,
     200},
    {"POST /v1/gmm/fit?components=2&covariance=tied&starts=1&bootstrap=2", "", SIX_ROWS, 200},
    {"POST /v1/gmm/fit?n_components=2", "", SIX_ROWS, 422},
    {"POST /v1/table", "Content-Type: text/csv; charset=windows-1252\r\n", PEOPLE, 200},
    {"POST /v1/table", "", "[{\"a\":1,\"b\":\"x\"},{\"b\":\"y\",\"a\":2}]", 200},
    {"POST /v1/rvm/fit?target=y&columns=x&max_iterations=5", "", CURVE, 200},
    {"POST /v1/rvm/predict", "", "{\"model\":%s,\"data\":{\"x\":[1,2]}}", 200},
    {"POST /v1/rvm/fit?target=y&columns=x&gamma=1&solver=reestimate&max_iterations=5", "", CURVE, 200},
    {"POST /v1/rvm/fit?target=kind&gamma=1&max_iterations=5", "", CURVE, 200},
    {"POST /v1/rvm/predict", "Accept: text/csv\r\n", "{\"model\":%s,\"data\":[[1,2]]}", 200},
    {"GET /healthz", "", "", 200},
    {"GET /readyz", "", "", 200},
    {"GET /readyz/capacity", "", "", 200},
    {"GET /metrics", "", "", 200},
    {"GET /openapi.yaml", "", "", 200},
    {"GET /nowhere", "", "", 404},
};

enum { CASE_COUNT = sizeof CASES / sizeof *CASES };

/* The connection is set up before any failure, since libmicrohttpd can only drop one that it has no memory for. */
static http_reply send_failing(server_state *server, size_t index, const char *body, const char *thread, long ordinal)
{
    test_service service = {.port = server_port(server)};
    int wire = wire_open(&service);
    wire_send(wire, "GET /healthz HTTP/1.1\r\nHost: fitd\r\n\r\n");
    http_reply reply = wire_reply(wire);
    http_free(&reply);
    countdown = ordinal;
    victim = thread;
    wire_send(wire, "%s HTTP/1.1\r\nHost: fitd\r\n%sContent-Length: %zu\r\n\r\n%s", CASES[index].target,
              CASES[index].headers, strlen(body), body);
    reply = wire_reply(wire);
    victim = NULL;
    close(wire);
    while (server->exchanges > 0)
        usleep(50);
    ck_assert_uint_eq(server->budget.used, 0);
    return reply;
}

/* Of a stream only the last event is the same each time, and of the metrics only the last heading. */
static bool says_the_same(const char *body, const char *right)
{
    const char *event = strstr(right, "event: result"), *heading = strstr(right, "# HELP process_cpu");
    if (event || heading)
        return strstr(body, event ? event : "# HELP process_cpu");
    return strcmp(body, right) == 0;
}

static bool is_refusal(const http_reply *reply)
{
    if (reply->status == 200)
        return strstr(reply->body, "event: error\ndata: ") && strstr(reply->body, "\"status\":503");
    return reply->status == 503 && reply->json && http_header(reply, "Retry-After");
}

static size_t fail_each(server_state *server, size_t index, const char *body, const char *thread, const char *right)
{
    size_t refusals = 0;
    for (long ordinal = 1; ordinal == 1 || countdown <= 0; ordinal++) {
        http_reply reply = send_failing(server, index, body, thread, ordinal);
        bool is_right = reply.status == CASES[index].status && says_the_same(reply.body, right);
        ck_assert_msg(is_right || is_refusal(&reply), "%s, allocation %ld of %s: %ld %.500s", CASES[index].target,
                      ordinal, thread, reply.status, reply.body);
        refusals += !is_right;
        http_free(&reply);
    }
    return refusals;
}

static server_state *start_server(void)
{
    char *flags[] = {"fitd", "--port=0", "--threads=1", "--cors-origin=*"}, error[CONFIG_ERROR_SIZE];
    server_config config;
    signal(SIGPIPE, SIG_IGN);
    ck_assert_int_eq(config_read(&config, sizeof flags / sizeof *flags, flags, error), CONFIG_SERVE);
    server_state *server = server_start(&config, open("/dev/null", O_WRONLY | O_CLOEXEC), error);
    ck_assert_msg(server, "%s", error);
    return server;
}

/* Returns the reply when nothing fails, and the body that was sent. */
static http_reply send_case(server_state *server, size_t index, char **body)
{
    http_reply before = {0};
    if (strstr(CASES[index].body, "%s")) {
        before = send_case(server, index - 1, body);
        free(*body);
    }
    ck_assert_int_ge(asprintf(body, CASES[index].body, before.body), 0);
    http_free(&before);
    http_reply reply = send_failing(server, index, *body, NULL, 0);
    assert_status(&reply, CASES[index].status);
    return reply;
}

START_TEST(a_failed_allocation_gives_a_503_and_harms_nothing)
{
    server_state *server = start_server();
    char *body;
    http_reply right = send_case(server, (size_t)_i, &body);
    for (size_t i = *body ? 0 : 1; i < sizeof THREADS / sizeof *THREADS; i++)
        ck_assert_uint_gt(fail_each(server, (size_t)_i, body, THREADS[i], right.body), 0);
    http_free(&right);
    free(body);
    server_stop(server);
}
END_TEST

START_TEST(every_route_has_a_case)
{
    for (size_t route = 0; api_route_at(route); route++) {
        const char *path = api_route_path(api_route_at(route));
        size_t index = 0;
        while (index < CASE_COUNT && !strstr(CASES[index].target, path))
            index++;
        ck_assert_msg(index < CASE_COUNT, "%s has no case", path);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_failed_allocation_gives_a_503_and_harms_nothing, 0, CASE_COUNT);
    tcase_add_test(tests, every_route_has_a_case);
}
