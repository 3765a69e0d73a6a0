/* What the mixture routes refuse, and how they name the cause. */
#include <string.h>

#include "support/http.h"
#include "support/suite.h"

#define FIT "/v1/gmm/fit"
#define PREDICT "/v1/gmm/predict"
#define SAMPLE "/v1/gmm/sample"
#define PAIRS "[[0,1],[1,0],[2,2],[3,1]]"
#define WITH(options) "{\"data\":" PAIRS "," options "}"
#define HEAD "\"type\":\"gmm\",\"version\":1,"
#define ONE "\"weights\":[1],\"means\":[[0,0]],"
#define SOUND HEAD ONE "\"variances\":[[1,1]]"
#define MODEL(members) WITH("\"model\":{" members "}")

/* Where the code is NULL, it is the library's or the table's. */
static const struct {
    const char *path, *body;
    long status;
    const char *code, *field, *says;
} REFUSALS[] = {
    {FIT, WITH("\"componets\":2"), 422, "unknown_option", "componets", "did you mean \"components\"?"},
    {FIT "?n_components=2", PAIRS, 422, "unknown_option", "n_components", "did you mean \"components\"?"},
    {FIT "?G=2", PAIRS, 422, "unknown_option", "G", "did you mean \"components\"?"},
    {FIT "?modelNames=VVV", PAIRS, 422, "unknown_option", "modelNames", "did you mean \"covariance\"?"},
    {FIT "?random_state=1", PAIRS, 422, "unknown_option", "random_state", "did you mean \"seed\"?"},
    {FIT "?reg_covar=1", PAIRS, 422, "unknown_option", "reg_covar", "did you mean \"regularization\"?"},
    {FIT "?n_init=1", PAIRS, 422, "unknown_option", "n_init", "did you mean \"starts\"?"},
    {FIT, "{\"X\":" PAIRS "}", 422, "unknown_option", "X", "did you mean \"data\"?"},
    {FIT, "{\"a\":[1,2],\"b\":[3,4]}", 422, "missing_option", "data", "a table of columns goes in the member data"},
    {SAMPLE "?rows=3", "{" SOUND "}", 422, "missing_option", "model", "by itself"},
    {FIT "?verbose=1", PAIRS, 422, "unknown_option", "verbose", "components, method, tails"},
    {FIT "?data=1,2", PAIRS, 422, "unknown_option", "data", "body"},
    {FIT "?seed=1", WITH("\"seed\":1"), 422, "repeated_option", "seed", "twice"},
    {FIT "?components=4097", PAIRS, 422, "invalid_option", "components", "from 1 to 4096"},
    {FIT "?covariance=ful", PAIRS, 422, "invalid_option", "covariance", "did you mean \"full\"?"},
    {FIT "?covariance=", PAIRS, 422, "invalid_option", "covariance", "empty"},
    {FIT "?covariance=E", PAIRS, 422, "invalid_option", "covariance", "one column"},
    {FIT "?components=5", PAIRS, 422, NULL, "components", "distinct"},
    {FIT "?columns=b", "a,b\n1,\n2,\n", 422, NULL, "data", "column \"b\""},
    {FIT "?row_weights=1,2", PAIRS, 422, NULL, "row_weights", "4"},
    {FIT, WITH("\"row_weights\":true"), 422, "invalid_option", "row_weights", "a column's name"},
    {FIT, WITH("\"init\":{\"weights\":[1]}"), 422, "invalid_model", "init", "no means"},
    {FIT, WITH("\"init\":{\"means\":[[0,0]],\"varances\":[[1,1]]}"), 422, "invalid_model", "init", "\"variances\""},
    {FIT, WITH("\"init\":{\"means\":[[0,0,0]]}"), 422, NULL, "init", "3"},
    {FIT "?method=automatic&covariance=full", PAIRS, 422, NULL, NULL, "covariance"},
    {PREDICT, PAIRS, 422, "missing_option", "model", "required"},
    {PREDICT "?include=trace", MODEL(SOUND), 422, "invalid_option", "include", "not \"trace\""},
    {PREDICT, MODEL(ONE "\"variances\":[[1,1]]"), 422, "invalid_model", "model", "no type"},
    {PREDICT, MODEL("\"type\":\"rvm\""), 422, "invalid_model", "model", "is \"rvm\""},
    {PREDICT, MODEL("\"type\":\"gmm\",\"version\":3"), 422, "invalid_model", "model", "version is 3"},
    {PREDICT, MODEL("\"status\":422,\"detail\":\"no rows\""), 422, "invalid_model", "model", "no rows"},
    {PREDICT, MODEL(SOUND ",\"means\":[[1,1]]"), 422, "invalid_model", "model", "means twice"},
    {PREDICT, MODEL(HEAD "\"means\":[]"), 422, "invalid_model", "model", "empty"},
    {PREDICT, MODEL(HEAD "\"means\":[[0,NaN]]"), 422, "invalid_model", "model", "model.means"},
    {PREDICT, MODEL(HEAD ONE "\"variances\":[[1]]"), 422, "invalid_model", "model", "1 × 2, and is an array of 1 × 1"},
    {PREDICT, MODEL(SOUND ",\"covariance\":\"full\""), 422, "invalid_model", "model", "goes with covariances"},
    {PREDICT, MODEL(SOUND ",\"covariance\":\"auto\""), 422, "invalid_model", "model", "not \"auto\""},
    {PREDICT, MODEL(SOUND ",\"columns\":[\"x\"]"), 422, "invalid_model", "model", "columns has 1"},
    {PREDICT, MODEL(SOUND ",\"classes\":[1,2]"), 422, "invalid_model", "model", "2 classes"},
    {PREDICT, MODEL(SOUND ",\"classes\":[[1]]"), 422, "invalid_model", "model", "model.classes"},
    {PREDICT, MODEL(HEAD ONE "\"covariances\":[[[1,2],[2,1]]]"), 422, NULL, "model", "positive definite"},
    {SAMPLE, "{\"model\":{" SOUND "}}", 422, "missing_option", "rows", "required"},
    {SAMPLE "?rows=1", MODEL(SOUND), 422, "unknown_option", "data", "takes no data"},
    {SAMPLE "?rows=1e12", "{\"model\":{" SOUND "}}", 413, "too_large", "rows", "2147483647"},
    {SAMPLE "?rows=1e9", "{\"model\":{" SOUND "}}", 413, "memory_limit", NULL, "--max-memory"},
};

START_TEST(each_refusal_names_its_cause_and_harms_nothing)
{
    test_service service = service_start("--max-memory", "256M");
    for (size_t i = 0; i < sizeof REFUSALS / sizeof *REFUSALS; i++) {
        http_reply reply = http_post(&service, REFUSALS[i].path, REFUSALS[i].body);
        assert_problem(&reply, REFUSALS[i].status, REFUSALS[i].code);
        ck_assert_msg(strstr(http_text(&reply, "detail"), REFUSALS[i].says), "no %s in %s", REFUSALS[i].says,
                      reply.body);
        if (REFUSALS[i].field)
            ck_assert_str_eq(http_text(&reply, "field"), REFUSALS[i].field);
        http_free(&reply);
    }
    http_reply reply = http_post(&service, PREDICT, MODEL(SOUND));
    assert_status(&reply, 200);
    http_free(&reply);
    service_stop(&service);
}
END_TEST

START_TEST(the_library_s_row_gets_its_line)
{
    test_service service = service_start(NULL);
    http_request request = {
        .path = PREDICT,
        .form = {"model={" HEAD ONE "\"variances\":[[1e-200,1]]}", "data=# a note\nx,y\n0,1\n1e130,1\n"}};
    http_reply reply = http_send(&service, request);
    assert_problem(&reply, 422, NULL);
    ck_assert_double_eq(http_number(&reply, "row"), 1);
    ck_assert_double_eq(http_number(&reply, "line"), 4);
    http_free(&reply);
    service_stop(&service);
}
END_TEST

START_TEST(csv_needs_a_column)
{
    test_service service = service_start(NULL);
    http_reply reply =
        http_send(&service, (http_request){.path = FIT "?include=", .body = PAIRS, .headers = {"Accept: text/csv"}});
    assert_problem(&reply, 422, "invalid_option");
    http_free(&reply);
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_refusal_names_its_cause_and_harms_nothing);
    tcase_add_test(tests, the_library_s_row_gets_its_line);
    tcase_add_test(tests, csv_needs_a_column);
}
