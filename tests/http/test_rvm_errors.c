/* What the routes of relevance vector machines refuse, and how they name the cause. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/http.h"
#include "support/suite.h"

#define FIT "/v1/rvm/fit"
#define PREDICT "/v1/rvm/predict"
#define TABLE "x,z,t\n1,0,2\n2,1,3\n3,0,5\n"

static void assert_refusal(const test_service *service, const char *path, const char *body, long status,
                           const char *field, const char *says)
{
    http_reply reply = http_post(service, path, body);
    assert_problem(&reply, status, NULL);
    ck_assert_msg(strstr(reply.body, says) && strcmp(http_text(&reply, "field"), field) == 0, "not %s and %s: %s",
                  field, says, reply.body);
    http_free(&reply);
}

START_TEST(a_bad_fit_names_its_cause)
{
    static const struct {
        const char *path, *body, *field, *says;
    } CASES[] = {
        {FIT, TABLE, "target", "required"},
        {FIT "?y=t", TABLE, "y", "target"},
        {FIT "?target=1,2", TABLE, "target", "3"},
        {FIT "?target=a,a,a", TABLE, "target", "one class"},
        {FIT "?target=a,a,b&row_weights=1,1,0", TABLE, "target", "with weight"},
        {FIT "?target=t&row_weights=1e-9,1e-9,0", TABLE, "row_weights", "sum"},
        {FIT "?target=t&gamma=1", "x,t\n1,2\n2,\n", "target", "\"line\":3"},
        {FIT "?target=t&gamma=1", "x,t\n1,2\n,3\n", "data", "\"line\":3"},
        {FIT "?target=t", "x,t\n1,2\n2,3\n3,oops\n", "target", "oops"},
        {FIT "?target=t", "w,x,t\n1,1e-200,2\n2,2e-200,3\n", "data", "\"column\":\"x\""},
        {FIT "?target=t&gamma=0", TABLE, "gamma", "positive"},
        {FIT "?target=t&gamma=-1", TABLE, "gamma", "-1"},
        {FIT "?target=t&gamma=1,2,3", TABLE, "gamma", "2 input columns"},
        {FIT "?target=t&gamma=1&kernel=linear", TABLE, "gamma", "linear"},
        {FIT "?target=t&kernel=poly", TABLE, "kernel", "rbf"},
        {FIT "?target=t&kernel=polynomial&degree=11", TABLE, "degree", "10"},
        {FIT "?target=t&transform=log", "x,t\n1,2\n-2,3\n", "transform", "\"column\":\"x\""},
        {FIT "?target=t&target_transform=log", "x,t\n1,2\n2,0\n", "target_transform", "\"row\":1"},
        {FIT "?target=z&target_transform=log", TABLE, "target_transform", "regression"},
        {FIT "?target=t&gamma=1&transform=log", TABLE, "transform", "textbook"},
        {FIT "?target=t", "x,t\n1,\n2,\n", "target", "missing"},
        {FIT "?target=t&noise_sd=0", TABLE, "noise_sd", "above 0"},
        {FIT "?target=t&noise_sd=1e-99", TABLE, "noise_sd", "spread"},
        {FIT "?target=z&noise_sd=1", TABLE, "noise_sd", "regression"},
    };
    test_service service = service_start(NULL);
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++)
        assert_refusal(&service, CASES[i].path, CASES[i].body, 422, CASES[i].field, CASES[i].says);
    service_stop(&service);
}
END_TEST

START_TEST(a_fit_past_a_limit_names_it)
{
    char *table = malloc(2001 * 16 + 8), *end = table + sprintf(table, "x,t\n");
    for (int i = 0; i < 2001; i++)
        end += sprintf(end, "%d,%d\n", i, i);
    test_service service = service_start(NULL);
    assert_refusal(&service, FIT "?target=t&solver=reestimate", table, 413, "solver", "2000 distinct rows");
    assert_refusal(&service, FIT "?target=t&task=classification", table, 422, "target", "128");
    service_stop(&service);
    free(table);
}
END_TEST

/* Each case replaces one member of a sound model. */
START_TEST(a_bad_model_names_its_member)
{
    static const struct {
        const char *kind, *member, *value, *says;
    } CASES[] = {
        {"v1-regression", "type", "\"gmm\"", "gmm"},
        {"v1-regression", "version", "3", "version is 3"},
        {"v1-regression", "version", "2", "method"},
        {"v1-regression", "task", "\"classification\"", "two classes"},
        {"v1-regression", "column_count", "1.5", "column_count"},
        {"v1-regression", "gamma", "[-1]", "gamma"},
        {"v1-regression", "gamma", "[1,2]", "gamma"},
        {"v1-regression", "vectors", "[[1],[2],[1e200]]", "vectors"},
        {"v1-regression", "weights", "[1,2]", "weights"},
        {"v1-regression", "bias", "null", "bias"},
        {"v1-regression", "noise_sd", "0", "noise_sd"},
        {"v1-regression", "covariance_factor", "[[1]]", "covariance_factor"},
        {"v1-regression", "covariance_factor", "[[1,1,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]", "lower triangular"},
        {"v1-regression", "landmarks", "[[1,2]]", "landmarks"},
        {"v1-regression", "landmark_radius", "-1", "landmark_radius"},
        {"v1-linear", "vectors", "[0,1,3]", "column indexes"},
        {"v1-linear", "vectors", "[0,1,-1]", "column indexes"},
        {"v1-two-classes", "classes", "[0,1,2]", "weights"},
        {"v1-two-classes", "task", "\"regression\"", "classes"},
        {"v1-many-classes", "bias", "0", "bias"},
        {"v2-regression", "kernel", "\"auto\"", "name its kernel"},
        {"v2-regression", "fills", "[1,9]", "levels"},
        {"v2-regression", "log_floors", "[1,1]", "has levels"},
        {"v2-regression", "flagged_columns", "[2]", "column indexes"},
        {"v2-regression", "flag_gamma", "[-1]", "gamma"},
        {"v2-regression", "landmark_gamma", "[1]", "landmark_gamma"},
        {"v2-regression", "target_mean", "-1", "target_mean"},
        {"v2-regression", "bias", "1", "rounded"},
        {"v2-regression", "check", "\"00\"", "leave out check"},
        {"v2-regression", "check", "7", "check"},
        {"v2-classes", "smoothing", "2", "smoothing"},
        {"v2-classes", "temperature", "0", "temperature"},
        {"v2-classes", "class_shares", "[1,1,1]", "sum to 1"},
        {"v2-linear", "vector_levels", "[0,7,0]", "vector_levels"},
        {"v2-polynomial", "degree", "0", "degree"},
    };
    test_service service = service_start(NULL);
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char path[64];
        snprintf(path, sizeof path, "tests/fixtures/rvm-%s.json", CASES[i].kind);
        char *stored = test_read_file(path, NULL);
        cJSON *request = cJSON_Parse("{\"data\":[1]}"), *model = cJSON_Parse(stored);
        ck_assert(cJSON_ReplaceItemInObject(model, CASES[i].member, cJSON_CreateRaw(CASES[i].value)));
        cJSON_AddItemToObject(request, "model", model);
        char *body = cJSON_PrintUnformatted(request);
        assert_refusal(&service, PREDICT, body, 422, "model", CASES[i].says);
        free(body);
        cJSON_Delete(request);
        free(stored);
    }
    service_stop(&service);
}
END_TEST

START_TEST(a_row_that_cannot_be_predicted_is_named)
{
#define STEEP                                                                                                          \
    "\"model\":{\"type\":\"rvm\",\"version\":1,\"task\":\"classification\",\"column_count\":1,\"kernel\":\"linear\","  \
    "\"vectors\":[0],\"weights\":[1e300],\"bias\":0,\"classes\":[0,1]}"
    test_service service = service_start(NULL);
    assert_refusal(&service, PREDICT, "{" STEEP ",\"data\":[1,1e100]}", 422, "data", "\"row\":1");
    assert_refusal(&service, PREDICT, "{" STEEP ",\"data\":[1,2,null]}", 422, "data", "\"row\":2");
    http_reply reply =
        http_send(&service, (http_request){.path = PREDICT "?level=1",
                                           .form = {"model=@tests/fixtures/rvm-v1-regression.json", "data=[1]"}});
    assert_problem(&reply, 422, NULL);
    ck_assert_str_eq(http_text(&reply, "field"), "level");
    http_free(&reply);
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_bad_fit_names_its_cause);
    tcase_add_test(tests, a_fit_past_a_limit_names_it);
    tcase_add_test(tests, a_bad_model_names_its_member);
    tcase_add_test(tests, a_row_that_cannot_be_predicted_is_named);
}
