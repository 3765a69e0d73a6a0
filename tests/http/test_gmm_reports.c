/* What a mixture's fit says of itself, as a client sees it. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/conversation.h"
#include "support/suite.h"

#define IRIS "data=@examples/data/iris.csv"

/* Two groups in x, far apart. The weights make the first group's x 0, 1, 1, 2. */
#define SHOPS                                                                                                          \
    "id,x,weight,\"the \"\"town\"\"\",open,floors,rent,remark\n"                                                       \
    "7,0,1,Ayr,true,1,1000000000.5,a\n3,1,2,Ayr,true,1,1000000001.5,b\n9,2,1,Bath,true,2,,c\n"                         \
    "4,100,1,Bath,false,2,5.5,d\n1,101,1,Bath,true,2,6.5,e\n8,102.5,1,,false,1,7.5,f\n"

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

/* Holds each interval to the estimate at the same place in the model, and counts those that miss it. */
static int misses_of(const cJSON *estimate, const cJSON *error, const cJSON *interval)
{
    if (!cJSON_IsArray(estimate)) {
        ck_assert_int_eq(error->type, estimate->type);
        return cJSON_IsNumber(estimate) && !(interval->child->valuedouble - 1e-6 <= estimate->valuedouble &&
                                             estimate->valuedouble <= interval->child->next->valuedouble + 1e-6);
    }
    int misses = 0, size = cJSON_GetArraySize(estimate);
    ck_assert(cJSON_GetArraySize(error) == size && cJSON_GetArraySize(interval) == size);
    for (int i = 0; i < size; i++)
        misses +=
            misses_of(cJSON_GetArrayItem(estimate, i), cJSON_GetArrayItem(error, i), cJSON_GetArrayItem(interval, i));
    return misses;
}

static const char *const FAMILIES[] = {"covariance=full&categorical=Sex", "covariance=diag&categorical=Sex,Fold",
                                       "covariance=tied&tails=heavy&transform=log&categorical=Sex"};

START_TEST(uncertainty_has_the_shape_of_the_model_and_surrounds_it)
{
    static const char *const MEMBERS[] = {"weights",   "means",         "covariances",
                                          "variances", "probabilities", "degrees_of_freedom"};
    char path[160];
    snprintf(path, sizeof path, "/v1/gmm/fit?components=2&columns=Height,Wr.Hnd&bootstrap=99&%s", FAMILIES[_i]);
    ask(.path = path, .form = {"data=@examples/data/survey.csv"});
    for (size_t i = 0; i < sizeof MEMBERS / sizeof *MEMBERS; i++) {
        const cJSON *estimate = cJSON_GetObjectItem(http_member(&reply, "model"), MEMBERS[i]);
        char error[64], interval[64];
        snprintf(error, sizeof error, "uncertainty.%s_se", MEMBERS[i]);
        snprintf(interval, sizeof interval, "uncertainty.%s_interval", MEMBERS[i]);
        if (estimate)
            ck_assert_int_eq(misses_of(estimate, http_member(&reply, error), http_member(&reply, interval)), 0);
    }
    assert_near("count_test.p_value", 0.01, 1e-3);
}
END_TEST

START_TEST(replicates_that_fail_are_counted_and_warned_of)
{
    ask(.path = "/v1/gmm/fit?components=2&covariance=full&bootstrap=200",
        .body = "[0.1,1.2,2.5,3.1,4.7,5.3,6.6,7.2,8.9,9.4,100.2,103.7]");
    /* The second group needs both of its rows, which a resample has with probability 1 − 2 (11/12)¹² + (10/12)¹². */
    assert_near("uncertainty.failed", 200 * (2 * pow(11.0 / 12, 12) - pow(10.0 / 12, 12)), 21);
    ck_assert(strstr(reply.body, "failed_replicates"));
}
END_TEST

static const char *const UNTESTABLE[][2] = {{"components=1", "one component"},
                                            {"known_labels=kind", "known_labels"},
                                            {"components=2&row_weights=people", "million"}};

START_TEST(a_test_without_meaning_says_why)
{
    char path[128];
    snprintf(path, sizeof path, "/v1/gmm/fit?columns=x&bootstrap=20&%s", UNTESTABLE[_i][0]);
    ask(.path = path,
        .body = "x,kind,people\n1.5,a,4000000\n2,a,1\n4,a,3000000\n11,b,2000000\n12.5,b,7\n15,b,5000000\n");
    ck_assert(strstr(http_text(&reply, "count_test.error"), UNTESTABLE[_i][1]));
    ck_assert(!strstr(reply.body, "p_value"));
    ck_assert_double_gt(http_number(&reply, "uncertainty.means_se.0.0"), 0);
}
END_TEST

START_TEST(a_csv_reply_says_that_it_has_no_bootstrap)
{
    ask(.path = "/v1/gmm/fit?components=1&bootstrap=20&include=labels", .body = "[0,1,3]",
        .headers = {"Accept: text/csv"});
    ck_assert_str_eq(reply.body, "label\n0\n0\n0\n");
    ck_assert_pstr_eq(http_header(&reply, "Fitd-Warnings"), "ignored_option");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, conversation_start, conversation_stop);
    tcase_add_test(tests, a_profile_has_weighted_moments_and_the_columns_left_out);
    tcase_add_test(tests, a_profile_of_a_table_without_names_goes_by_index);
    tcase_add_loop_test(tests, each_candidate_s_model_gives_its_likelihood_and_entropy, 0,
                        sizeof METHODS / sizeof *METHODS);
    tcase_add_loop_test(tests, uncertainty_has_the_shape_of_the_model_and_surrounds_it, 0,
                        sizeof FAMILIES / sizeof *FAMILIES);
    tcase_add_test(tests, replicates_that_fail_are_counted_and_warned_of);
    tcase_add_loop_test(tests, a_test_without_meaning_says_why, 0, sizeof UNTESTABLE / sizeof *UNTESTABLE);
    tcase_add_test(tests, a_csv_reply_says_that_it_has_no_bootstrap);
}
