/* The mixture routes, as a client sees them. TWO_GROUPS has means 1 and 11, and variances 2/3. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/conversation.h"
#include "support/suite.h"

#define TWO_GROUPS "[0,1,2,10,11,12]"
#define FULL_MODEL "model=@tests/fixtures/gmm-v1-covariances.json"
#define DIAGONAL_MODEL "model=@tests/fixtures/gmm-v1-variances.json"
#define MIXED_MODEL "model=@tests/fixtures/gmm-v2-mixed.json"
#define PROJECTED_MODEL "model=@tests/fixtures/gmm-v2-projection.json"
#define CSV "Accept: text/csv"

static bool has(const char *member)
{
    return cJSON_HasObjectItem(reply.json, member);
}

/* log N((dx, dy); 0, [[a, b], [b, c]]). */
static double log_normal(double dx, double dy, double a, double b, double c)
{
    double determinant = a * c - b * b;
    return -log(2 * M_PI) - log(determinant) / 2 - (c * dx * dx - 2 * b * dx * dy + a * dy * dy) / determinant / 2;
}

START_TEST(a_file_alone_gives_old_faithful_s_mixture)
{
    ask(.path = "/v1/gmm/fit", .form = {"data=@examples/data/faithful.csv"});
    assert_holds("{\"type\":\"gmm\",\"version\":1,\"covariance\":\"full\",\"columns\":[\"eruptions\",\"waiting\"],");
    assert_holds("\"rows\":272,\"components\":2,");
    assert_holds("\"warnings\":[],\"labels\":[1,0,");
    assert_near("log_likelihood", -1130.264, 1e-3); /* as mclust has it */
    assert_near("bic", 2 * 1130.264 + 11 * log(272), 2e-3);
    assert_near("aic", 2 * 1130.264 + 22, 2e-3);
    assert_near("responsibilities.271.1", 1, 1e-6);
    assert_holds("\"method\":\"automatic\"");
    const cJSON *best = NULL, *each;
    cJSON_ArrayForEach(each, http_member(&reply, "candidates"))
    {
        if (!best || cJSON_GetObjectItem(each, "score")->valuedouble < cJSON_GetObjectItem(best, "score")->valuedouble)
            best = each;
    }
    assert_near("bic", cJSON_GetObjectItem(best, "bic")->valuedouble, 1e-9);
    ck_assert(cJSON_IsTrue(cJSON_GetObjectItem(best, "converged")) &&
              cJSON_IsTrue(cJSON_GetObjectItem(best, "refined")));
    ck_assert(cJSON_IsFalse(cJSON_GetObjectItem(best, "doubtful")));
    ck_assert_int_eq(cJSON_GetArraySize(http_member(&reply, "log_likelihood_history")),
                     (int)http_number(&reply, "iterations") + 1);
    ck_assert(!has("log_density") && !has("trace") && !has("predicted_classes"));
}
END_TEST

START_TEST(options_mean_the_same_in_json_a_query_and_a_form)
{
    ask(.path = "/v1/gmm/fit", .body = "{\"data\":" TWO_GROUPS ",\"components\":[1,2],\"covariance\":[\"E\",\"V\"],"
                                       "\"row_weights\":[3,1,1,1,1,1],\"include\":[],\"init\":null}");
    assert_near("model.means.0.0", 0.6, 1e-9);
    ck_assert_str_eq(http_text(&reply, "model.covariance"), "tied");
    ck_assert(!has("labels"));
    char *first = strdup(reply.body);
    ask(.path = "/v1/gmm/fit?components=1,2&covariance=E,V&row_weights=3,1,1,1,1,1&include=", .body = TWO_GROUPS);
    ck_assert_str_eq(reply.body, first);
    ask(.path = "/v1/gmm/fit?include=",
        .form = {"components=1,2", "covariance=E,V", "row_weights=[3,1,1,1,1,1]", "data=" TWO_GROUPS});
    ck_assert_str_eq(reply.body, first);
    free(first);
}
END_TEST

START_TEST(a_candidate_without_a_fit_says_why)
{
    ask(.path = "/v1/gmm/fit?components=2,7", .body = TWO_GROUPS);
    assert_near("candidates.1.components", 7, 0.5);
    ck_assert_ptr_nonnull(strstr(http_text(&reply, "candidates.1.error"), "distinct"));
    ck_assert(!cJSON_HasObjectItem(http_member(&reply, "candidates.1"), "bic"));
}
END_TEST

START_TEST(a_whole_reply_and_a_trace_entry_both_predict)
{
    ask(.path = "/v1/gmm/fit?include=trace&covariance=diag", .form = {"data=" TWO_GROUPS, "init={\"means\":[12,0.1]}"});
    assert_holds("\"means\":[[12],[0.1]],\"variances\":");
    double first = http_number(&reply, "log_likelihood_history.0");
    char *entry = cJSON_PrintUnformatted(http_member(&reply, "trace.0")), *whole, *start;
    ck_assert(asprintf(&whole, "{\"model\":%s,\"data\":" TWO_GROUPS "}", reply.body) > 0);
    ck_assert(asprintf(&start, "{\"model\":%s,\"data\":" TWO_GROUPS "}", entry) > 0);
    ask(.path = "/v1/gmm/predict", .body = whole);
    assert_holds("\"labels\":[1,1,1,0,0,0]");
    assert_near("log_likelihood", 6 * log(0.5) - 3 * log(2 * M_PI * 2 / 3) - 3, 1e-9);
    ask(.path = "/v1/gmm/predict", .body = start);
    assert_near("log_likelihood", first, 1e-9);
    free(entry), free(whole), free(start);
}
END_TEST

START_TEST(a_model_as_init_brings_its_columns_and_structure)
{
    ask(.path = "/v1/gmm/fit", .form = {"data=y,z,x\n5,1,0\n7,2,2\n",
                                        "init={\"covariance\":\"diag\",\"columns\":[\"x\",\"y\"],\"means\":[[0,0]]}"});
    assert_holds("\"covariance\":\"diag\",\"columns\":[\"x\",\"y\"]");
    assert_near("model.means.0.1", 6, 1e-12);
}
END_TEST

START_TEST(stored_version_1_models_predict)
{
    ask(.path = "/v1/gmm/predict", .form = {FULL_MODEL, "data=note,y,x\nfirst,2,1\nsecond,1,4\n"});
    double low = 0.25 * exp(log_normal(1, 2, 2, 1, 2)), high = 0.75 * exp(log_normal(-2, 1, 1, 0, 4));
    assert_near("log_density.0", log(low + high), 1e-12);
    assert_near("responsibilities.0.0", low / (low + high), 1e-12);
    assert_holds("\"predicted_classes\":[\"low\",\"high\"]");

    ask(.path = "/v1/gmm/predict?include=", .form = {DIAGONAL_MODEL, "data=[[1,2]]"});
    assert_near("log_likelihood", log(0.25 * exp(log_normal(1, 2, 2, 0, 0.5)) + high), 1e-12);
    ck_assert(!has("log_density"));
}
END_TEST

/* The density of Student's t in two columns, with 8 degrees of freedom and scales √a and √c. */
static double student(double dx, double dy, double a, double c)
{
    return pow(1 + (dx * dx / a + dy * dy / c) / 8, -5) / (2 * M_PI * sqrt(a * c));
}

START_TEST(stored_version_2_models_predict)
{
    ask(.path = "/v1/gmm/predict", .form = {MIXED_MODEL, "data=plan,age,spend,refund\nplus,42,90,0\ngold,42,90,0\n"});
    double young = 0.4 * 0.7 * student(12, log(90 / 20.0), 16, 0.64) / 90,
           old = 0.6 * 0.35 * student(-13, log(90 / 400.0), 9, 0.25) / 90;
    assert_near("log_density.0", log(0.2 * young + 0.3 * old), 1e-10);
    assert_near("log_density.1", log(young + old), 1e-10);
    ck_assert_str_eq(http_text(&reply, "warnings.0.code"), "unknown_level");
    ck_assert_str_eq(http_text(&reply, "warnings.0.column"), "plan");

    /* Standardised, the row is (1, 1, 0.5): 1.4 along the axis, and 0.2 and 0.5 across it. */
    ask(.path = "/v1/gmm/predict", .form = {PROJECTED_MODEL, "data=[[3,3,3.5]]"});
    double along = (exp(-3.4 * 3.4 / 2) + exp(-0.6 * 0.6 / 8) / 2) / 2 / sqrt(2 * M_PI);
    assert_near("log_density.0", log(along / 2) + log_normal(0.2, 0.5, 0.25, 0, 0.25), 1e-10);
}
END_TEST

START_TEST(a_mixed_table_s_model_gives_its_fit_again_and_imputes_a_level)
{
    ask(.path = "/v1/gmm/sample?rows=500", .headers = {CSV}, .form = {MIXED_MODEL});
    char *data, *model;
    ck_assert_int_gt(asprintf(&data, "data=%s", reply.body), 0);
    ask(.path = "/v1/gmm/fit?columns=age,spend,refund,plan", .form = {data});
    assert_near("components", 2, 0.5);
    assert_near("model.means.1.1", 400, 50);
    assert_holds("\"transforms\":[\"none\",\"log\",\"none\",\"none\"]");
    double log_likelihood = http_number(&reply, "log_likelihood");
    ck_assert_int_gt(asprintf(&model, "model=%s", reply.body), 0);
    ask(.path = "/v1/gmm/predict", .form = {model, data});
    assert_near("log_likelihood", log_likelihood, 1e-6);
    ask(.path = "/v1/gmm/predict?include=imputed", .form = {model, "data=age,spend,refund,plan\n55,400,0,\n"});
    ck_assert_str_eq(http_text(&reply, "imputed.0.3"), "pro");
    free(data), free(model);
}
END_TEST

START_TEST(known_labels_become_the_model_s_classes)
{
    ask(.path = "/v1/gmm/fit?known_labels=kind", .body = "x,kind\n0,小\n1,\n2,\n10,大\n11,\n12,\n");
    assert_holds("\"columns\":[\"x\"],\"classes\":[\"大\",\"小\"]");
    assert_holds("\"labels\":[1,1,1,0,0,0],\"predicted_classes\":[\"小\",\"小\",\"小\",\"大\",\"大\",\"大\"]");
    ask(.path = "/v1/gmm/fit", .body = "{\"data\":" TWO_GROUPS ",\"known_labels\":[true,null,null,false,null,null]}");
    assert_holds("\"predicted_classes\":[true,true,true,false,false,false]");
    ask(.path = "/v1/gmm/fit?known_labels=7,,,-2.5,,NA", .body = TWO_GROUPS);
    assert_holds("\"classes\":[-2.5,7]");
}
END_TEST

START_TEST(csv_has_the_kept_cells_and_then_the_results)
{
    ask(.path = "/v1/gmm/fit?components=2&keep=*&decimals=3", .headers = {CSV},
        .body = "名前,x\n=cmd,-0.0\n\"a, \"\"b\"\"\",1.00\nc,2\nd,10\ne,11\nf,12\n");
    ck_assert_pstr_eq(http_header(&reply, "Content-Type"), "text/csv; charset=utf-8");
    ck_assert_pstr_eq(http_header(&reply, "Fitd-Warnings"), "ignored_column");
    ck_assert_str_eq(reply.body, "名前,x,label,responsibility_0,responsibility_1\n'=cmd,-0.0,0,1,0\n"
                                 "\"a, \"\"b\"\"\",1.00,0,1,0\nc,2,0,1,0\nd,10,1,0,1\ne,11,1,0,1\nf,12,1,0,1\n");

    ask(.path = "/v1/gmm/fit?components=1&keep=*", .headers = {CSV},
        .body = "label,labels,responsibility_0,responsibility_1\na,b,1,5\nc,d,2,3\ne,f,4,4\n");
    assert_holds("input_label,labels,input_responsibility_0,responsibility_1,label,responsibility_0\n");
    ask(.path = "/v1/gmm/fit?components=1&keep=*&include=labels", .headers = {CSV},
        .body = "input_label,label\n1,5\n2,3\n4,4\n");
    assert_holds("input_label,input_input_label,label\n");
    ask(.path = "/v1/gmm/sample?rows=1", .headers = {CSV},
        .form = {"model={\"type\":\"gmm\",\"version\":1,\"covariance\":\"diag\",\"columns\":[\"x\",\"label\"],"
                 "\"weights\":[1],\"means\":[[0,0]],\"variances\":[[1,1]]}"});
    assert_holds("x,input_label,label\n");

    /* So far out, the first component alone counts: y given x has mean x / 2 and variance 3 / 2. */
    ask(.path = "/v1/gmm/predict?include=imputed,labels,tail_probability&decimals=3", .headers = {CSV},
        .form = {FULL_MODEL, "data=x,y\n-20,\n"});
    ck_assert_str_eq(reply.body,
                     "label,predicted_class,tail_probability,imputed_x,imputed_y,imputed_sd_x,imputed_sd_y\n"
                     "0,low,0,-20,-10,0,1.225\n");
}
END_TEST

START_TEST(warnings_name_the_table_s_columns)
{
    ask(.path = "/v1/gmm/fit?components=2&columns=flat,x&keep=x", .body = "x,flat\n0,7\n1,7\n2,7\n10,7\n11,7\n12,7\n");
    ck_assert_str_eq(http_text(&reply, "warnings.0.code"), "ignored_option");
    ck_assert_str_eq(http_text(&reply, "warnings.1.code"), "constant_column");
    ck_assert_str_eq(http_text(&reply, "warnings.1.column"), "flat");
    assert_holds("\"message\":\"column \\\"flat\\\" ");
}
END_TEST

START_TEST(samples_follow_the_model_and_the_seed)
{
    ask(.path = "/v1/gmm/sample?rows=4000", .form = {FULL_MODEL});
    double sum = 0, first = http_number(&reply, "data.0.0");
    for (const cJSON *row = http_member(&reply, "data")->child; row; row = row->next)
        sum += row->child->valuedouble;
    ck_assert_double_eq_tol(sum / 4000, 0.75 * 3, 0.11); /* four standard errors */
    ck_assert_int_eq(cJSON_GetArraySize(http_member(&reply, "labels")), 4000);
    ask(.path = "/v1/gmm/sample?rows=1", .headers = {CSV}, .form = {FULL_MODEL});
    ck_assert_int_eq(strncmp(reply.body, "x,y,label\n", 10), 0);
    ck_assert_double_eq(strtod(reply.body + 10, NULL), first);
    ask(.path = "/v1/gmm/sample?rows=1&seed=1", .form = {FULL_MODEL});
    ck_assert_double_ne(http_number(&reply, "data.0.0"), first);
    ask(.path = "/v1/gmm/sample?rows=1", .headers = {CSV}, .form = {DIAGONAL_MODEL});
    assert_holds("column_0,column_1,label\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, conversation_start, conversation_stop);
    tcase_add_test(tests, a_file_alone_gives_old_faithful_s_mixture);
    tcase_add_test(tests, options_mean_the_same_in_json_a_query_and_a_form);
    tcase_add_test(tests, a_candidate_without_a_fit_says_why);
    tcase_add_test(tests, a_whole_reply_and_a_trace_entry_both_predict);
    tcase_add_test(tests, a_model_as_init_brings_its_columns_and_structure);
    tcase_add_test(tests, stored_version_1_models_predict);
    tcase_add_test(tests, stored_version_2_models_predict);
    tcase_add_test(tests, a_mixed_table_s_model_gives_its_fit_again_and_imputes_a_level);
    tcase_add_test(tests, known_labels_become_the_model_s_classes);
    tcase_add_test(tests, csv_has_the_kept_cells_and_then_the_results);
    tcase_add_test(tests, warnings_name_the_table_s_columns);
    tcase_add_test(tests, samples_follow_the_model_and_the_seed);
}
