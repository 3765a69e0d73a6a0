/* What a mixture's fit says of itself, as a client sees it. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/http.h"
#include "support/suite.h"

#define IRIS "data=@examples/data/iris.csv"
#define FAITHFUL "data=@examples/data/faithful.csv"

/* Two groups in x, far apart. The weights make the first group's x 0, 1, 1, 2. */
#define SHOPS                                                                                                          \
    "id,x,weight,\"the \"\"town\"\"\",open,floors,rent,remark\n"                                                       \
    "7,0,1,Ayr,true,1,1000000000.5,a\n3,1,2,Ayr,true,1,1000000001.5,b\n9,2,1,Bath,true,2,,c\n"                         \
    "4,100,1,Bath,false,2,5.5,d\n1,101,1,Bath,true,2,6.5,e\n8,102.5,1,,false,1,7.5,f\n"

static test_service service;
static http_reply reply;

static void start(void)
{
    service = service_start(NULL);
}

static void stop(void)
{
    http_free(&reply);
    service_stop(&service);
}

#define ask(...) ask_for((http_request){__VA_ARGS__})
static void ask_for(http_request request)
{
    http_free(&reply);
    reply = http_send(&service, request);
    assert_status(&reply, 200);
}

#define assert_near(path, wanted, within) ck_assert_double_eq_tol(http_number(&reply, path), wanted, within)

static double entropy_of(const cJSON *responsibilities)
{
    double sum = 0;
    for (const cJSON *row = responsibilities->child; row; row = row->next)
        for (const cJSON *each = row->child; each; each = each->next)
            sum -= each->valuedouble > 0 ? each->valuedouble * log(each->valuedouble) : 0;
    int components = cJSON_GetArraySize(responsibilities->child);
    return components == 1 ? 1 : 1 - sum / cJSON_GetArraySize(responsibilities) / log(components);
}

START_TEST(a_profile_has_weighted_moments_and_the_columns_left_out)
{
    ask(.path = "/v1/gmm/fit?components=2&covariance=full&columns=x&row_weights=weight&include=profile", .body = SHOPS);
    assert_near("profile.0.rows", 3, 1e-9);
    assert_near("profile.0.share", 4.0 / 7, 1e-9);
    assert_near("profile.0.columns.x.mean", 1, 1e-9);
    assert_near("profile.0.columns.x.sd", sqrt(0.5), 1e-9);
    assert_near("profile.0.columns.the \"town\".levels.Ayr", 0.75, 1e-9);
    assert_near("profile.1.columns.the \"town\".levels.Bath", 1, 1e-9);
    assert_near("profile.1.columns.open.levels.true", 1.0 / 3, 1e-9);
    assert_near("profile.0.columns.floors.levels.2", 0.25, 1e-9);
    assert_near("profile.0.columns.floors.mean", 1.25, 1e-9);
    assert_near("profile.0.columns.rent.sd", sqrt(2.0) / 3, 1e-6);
    /* A 2 × 2 table of 4, 0, 1, 2 has φ² = 8 / 15, of which chance gives 1 / 6. */
    assert_near("profile.0.columns.open.separation", (8.0 / 15 - 1.0 / 6) / (5.0 / 6), 1e-9);
    ck_assert_int_eq(cJSON_GetArraySize(http_member(&reply, "profile.0.columns")), 5); /* no id, weight or remark */
    ck_assert_str_eq(http_text(&reply, "profile.0.distinctive.4"), "floors");
    ck_assert_int_eq(cJSON_GetArraySize(http_member(&reply, "warnings")), 0);
}
END_TEST

START_TEST(a_profile_of_a_table_without_names_goes_by_index)
{
    ask(.path = "/v1/gmm/fit?components=1&columns=1&include=profile", .body = "[[5.5,1.5],[2.5,2.5],[4,0.5]]");
    assert_near("profile.0.columns.0.mean", 4, 1e-12);
    assert_near("profile.0.columns.1.mean", 1.5, 1e-12);
    assert_near("entropy", 1, 1e-12);
    ck_assert_int_eq(cJSON_GetArraySize(http_member(&reply, "profile.0.distinctive")), 0);
}
END_TEST

static const char *const METHODS[] = {"method=automatic", "covariance=tied,diag", "tails=heavy&transform=log",
                                      "categorical=Species", "known_labels=Species&covariance=full,tied"};

START_TEST(each_candidate_s_model_gives_its_likelihood_and_entropy)
{
    char path[128];
    snprintf(path, sizeof path, "/v1/gmm/fit?components=1,3,4&include=candidate_models,responsibilities&%s",
             METHODS[_i]);
    ask(.path = path, .form = {IRIS});
    assert_near("entropy", entropy_of(http_member(&reply, "responsibilities")), 1e-9);
    for (const cJSON *each = http_member(&reply, "candidates")->child; each; each = each->next) {
        const cJSON *model = cJSON_GetObjectItem(each, "model");
        ck_assert((model == NULL) == cJSON_HasObjectItem(each, "error"));
        if (!model || strstr(path, "known_labels"))
            continue;
        char *text = cJSON_PrintUnformatted(model), part[16384];
        snprintf(part, sizeof part, "model=%s", text);
        http_reply used = http_send(&service, (http_request){.path = "/v1/gmm/predict", .form = {part, IRIS}});
        double smallest = 1;
        for (const cJSON *weight = cJSON_GetObjectItem(model, "weights")->child; weight; weight = weight->next)
            smallest = fmin(smallest, weight->valuedouble);
        ck_assert_double_eq(cJSON_GetObjectItem(each, "smallest_share")->valuedouble, smallest);
        ck_assert_double_eq_tol(cJSON_GetObjectItem(each, "log_likelihood")->valuedouble,
                                http_number(&used, "log_likelihood"), 1e-6);
        ck_assert_double_eq_tol(cJSON_GetObjectItem(each, "entropy")->valuedouble,
                                entropy_of(http_member(&used, "responsibilities")), 1e-9);
        http_free(&used);
        cJSON_free(text);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_profile_has_weighted_moments_and_the_columns_left_out);
    tcase_add_test(tests, a_profile_of_a_table_without_names_goes_by_index);
    tcase_add_loop_test(tests, each_candidate_s_model_gives_its_likelihood_and_entropy, 0,
                        sizeof METHODS / sizeof *METHODS);
}
