/* Whole calls without a network: threads, the memory budget and cancelling. */
#include <stdio.h>
#include <stdlib.h>

#include "api/call/route.h"
#include "base/random.h"
#include "support/suite.h"

#define MODEL                                                                                                          \
    "{\"type\":\"gmm\",\"version\":1,\"columns\":[\"x\",\"y\"],\"classes\":[\"a\",\"b\"],\"weights\":[0.5,0.5],"       \
    "\"means\":[[0,0],[6,6]],\"variances\":[[1,1],[1,1]]}"

typedef struct example {
    const char *path, *accept;
    const char *query[3][2];
} example;

static const example EXAMPLES[] = {
    {"/v1/gmm/fit", NULL, {{"components", "2"}, {"include", "labels,responsibilities,imputed,trace"}}},
    {"/v1/gmm/fit", "text/csv", {{"known_labels", "group"}, {"keep", "*"}}},
    {"/v1/gmm/predict", NULL, {{"model", MODEL}}},
    {"/v1/gmm/sample", "text/csv", {{"model", MODEL}, {"rows", "4000"}}},
    {"/v1/table", NULL, {{"max_rows", "3500"}}},
};
enum { EXAMPLE_COUNT = sizeof EXAMPLES / sizeof *EXAMPLES, LONGEST_LINE = 32 };

/* Two groups, as CSV. Returns the length. */
static size_t print_table(char *text, size_t rows)
{
    random_stream stream = random_open(1, 0, 0);
    char *to = stpcpy(text, "group,x,y\n");
    for (size_t row = 0; row < rows; row++) {
        double x = 6.0 * (row % 2) + random_normal(&stream), y = 6.0 * (row % 2) + random_normal(&stream);
        to += sprintf(to, "%c,%.4f,%.4f\n", "ab"[row % 2], x, y);
    }
    return (size_t)(to - text);
}

/* Returns the reply's bytes, which the caller frees, or NULL after a failure. */
static char *serve(fitd_run *run, const example *call, size_t rows)
{
    const api_route *route = api_route_at(0);
    for (size_t i = 1; strcmp(route->path, call->path) != 0; i++)
        route = api_route_at(i);
    api_parameter query[3];
    api_request request = {.accept = call->accept, .query = query};
    for (const char *const *pair; (pair = call->query[request.query_count])[0];)
        query[request.query_count++] = (api_parameter){pair[0], pair[1], strlen(pair[0]), strlen(pair[1])};
    request.body = fitd_alloc_zero(run, (rows + 1) * LONGEST_LINE + API_BODY_PADDING, 1);
    if (!request.body)
        return NULL;
    request.body_size =
        route->shared & ROUTE_TABLE ? print_table(request.body, rows) : (size_t)sprintf(request.body, "{}");

    api_reply reply;
    fitd_status status = api_serve(run, route, &request, &reply);
    ck_assert_int_eq(status, fitd_status_of(run));
    if (status != FITD_OK)
        return NULL;
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    for (size_t i = 0; i < reply.piece_count; i++)
        fwrite(reply.pieces[i].iov_base, 1, reply.pieces[i].iov_len, file);
    fclose(file);
    return text;
}

static char *serve_on_threads(size_t threads, const example *call, size_t rows)
{
    fitd_run *run = test_run_open(threads);
    char *text = serve(run, call, rows);
    ck_assert_msg(text, "%s", fitd_error_of(run)->detail);
    test_run_close(run);
    return text;
}

START_TEST(the_bytes_do_not_depend_on_threads)
{
    char *alone = serve_on_threads(1, &EXAMPLES[_i], 8000), *team = serve_on_threads(4, &EXAMPLES[_i], 8000);
    ck_assert(strcmp(alone, team) == 0);
    free(alone);
    free(team);
}
END_TEST

START_TEST(any_budget_gives_the_reply_or_a_refusal)
{
    char *wanted = serve_on_threads(1, &EXAMPLES[_i], 40), *text = NULL;
    size_t refusals = 0;
    for (size_t limit = 1000; !text; limit += limit / 40) {
        fitd_budget budget = {.limit = limit};
        fitd_run run;
        fitd_run_open(&run, NULL, &budget);
        text = serve(&run, &EXAMPLES[_i], 40);
        ck_assert_msg(text || fitd_status_of(&run) == FITD_TOO_LARGE, "with %zu bytes: %s", limit,
                      fitd_error_of(&run)->detail);
        refusals += !text;
        fitd_run_close(&run);
        ck_assert_uint_eq(budget.used, 0);
    }
    ck_assert_uint_gt(refusals, 10);
    ck_assert(strcmp(text, wanted) == 0);
    free(text);
    free(wanted);
}
END_TEST

static bool count_down(void *checks_left)
{
    return --*(long *)checks_left < 0;
}

START_TEST(a_cancel_at_any_check_ends_the_call)
{
    char *wanted = serve_on_threads(1, &EXAMPLES[_i], 40), *text = NULL;
    long checks = 0;
    for (; !text; checks += 1 + checks / 50) {
        long left = checks;
        fitd_run run;
        fitd_run_open(&run, NULL, NULL);
        fitd_observe(&run, (fitd_observer){.cancelled = count_down, .context = &left});
        text = serve(&run, &EXAMPLES[_i], 40);
        ck_assert_msg(text || fitd_status_of(&run) == FITD_CANCELLED, "at check %ld: %s", checks,
                      fitd_error_of(&run)->detail);
        fitd_run_close(&run);
    }
    ck_assert_int_gt(checks, 1);
    ck_assert(strcmp(text, wanted) == 0);
    free(text);
    free(wanted);
}
END_TEST

START_TEST(only_the_reply_is_held_afterwards)
{
    fitd_budget budget = {.limit = 1 << 30};
    fitd_run run;
    fitd_run_open(&run, NULL, &budget);
    example call = {"/v1/gmm/predict", NULL, {{"model", MODEL}, {"include", ""}}};
    free(serve(&run, &call, 20000));
    assert_ok(&run, fitd_status_of(&run));
    ck_assert_uint_lt(budget.used, 20000 * sizeof(double));
    fitd_run_close(&run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_bytes_do_not_depend_on_threads, 0, EXAMPLE_COUNT);
    tcase_add_loop_test(tests, any_budget_gives_the_reply_or_a_refusal, 0, EXAMPLE_COUNT);
    tcase_add_loop_test(tests, a_cancel_at_any_check_ends_the_call, 0, EXAMPLE_COUNT);
    tcase_add_test(tests, only_the_reply_is_held_afterwards);
}
