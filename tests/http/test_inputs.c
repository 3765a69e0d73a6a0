/* Tables as people send them, through the real binary. */
#include <stdio.h>
#include <stdlib.h>

#include "support/http.h"
#include "support/tables.h"

#define ONE_GAUSSIAN "/v1/gmm/fit?components=1&covariance=diag"

/* Each holds x = 1, 2, 6 and y = 1000.5, 20, −0.5, whose means are 3 and 340. */
static const http_request SAME_TABLE[] = {
    {.body = "{\"data\": {\"x\": [1, 2, 6], \"y\": [1000.5, \"20\", -0.5]}}"},
    {.body = "[{\"x\": 1, \"y\": 1000.5}, {\"y\": 20, \"x\": 2}, {\"x\": 6, \"y\": -0.5, \"note\": \"late\"}]"},
    {.body = "{\"x\": 1, \"y\": 1000.5}\n{\"x\": 2, \"y\": 20}\n{\"x\": 6, \"y\": -0.5}\n"},
    {.body = "\xEF\xBB\xBFSales,,\r\n,,\r\norder_id,x,y\r\n7,1,\"$1,000.50\"\r\n8,2,$20\r\n9,6,($0.50)\r\nTotal,9,\"$1,"
             "020\"\r\n"},
    {.body = "x;y\n1;1.000,5 \x80\n2;20 \x80\n6;-0,5 \x80\n", .headers = {"Content-Type: text/csv; charset=cp1252"}},
    {.form = {"data=x y\n1 1000.5\n2 20\n6 -0.5\n", "columns=x,y"}},
};

START_TEST(every_kind_of_body_gives_the_same_fit)
{
    test_service service = service_start(NULL);
    for (int i = 0; i < COUNT_OF(SAME_TABLE); i++) {
        http_request request = SAME_TABLE[i];
        request.path = ONE_GAUSSIAN;
        http_reply reply = http_send(&service, request);
        assert_status(&reply, 200);
        ck_assert_str_eq(http_text(&reply, "model.columns.1"), "y");
        ck_assert_double_eq_tol(http_number(&reply, "model.means.0.0"), 3, 1e-12);
        ck_assert_double_eq_tol(http_number(&reply, "model.means.0.1"), 340, 1e-12);
        http_free(&reply);
    }
    service_stop(&service);
}
END_TEST

START_TEST(a_stray_word_is_located)
{
    test_service service = service_start(NULL);
    http_reply reply = http_post(&service, ONE_GAUSSIAN, "Title\n\nx,время\n1,2\n\n3,4 min\n5,6\n");
    assert_problem(&reply, 422, "bad_cell");
    ck_assert(http_number(&reply, "row") == 1 && http_number(&reply, "line") == 6);
    ck_assert_ptr_nonnull(strstr(http_text(&reply, "detail"), "column \"время\": \"4 min\""));
    http_free(&reply);
    service_stop(&service);
}
END_TEST

START_TEST(the_option_that_an_error_asks_for_settles_the_reading)
{
    static const struct {
        const char *body, *option, *path;
        double mean;
    } cases[] = {
        {"x;n\n1.250;1\n2.750;2\n", "decimal_mark", ONE_GAUSSIAN "&decimal_mark=,", 2000},
        {"name,2023\na,1\nb,2\n", "header", ONE_GAUSSIAN "&header=true", 1.5},
        {"x\n1,5\n2,75\n", "delimiter", ONE_GAUSSIAN "&delimiter=tab", 2.125},
    };
    test_service service = service_start(NULL);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        http_reply unsettled = http_post(&service, ONE_GAUSSIAN, cases[i].body);
        assert_problem(&unsettled, 422, "ambiguous_table");
        ck_assert_str_eq(http_text(&unsettled, "field"), cases[i].option);
        http_reply settled = http_post(&service, cases[i].path, cases[i].body);
        ck_assert_double_eq_tol(http_number(&settled, "model.means.0.0"), cases[i].mean, 1e-12);
        http_free(&unsettled);
        http_free(&settled);
    }
    service_stop(&service);
}
END_TEST

START_TEST(a_form_predicts_by_name_and_returns_cells_as_typed)
{
    test_service service = service_start(NULL);
    http_reply fit = http_post(&service, "/v1/gmm/fit?components=2&covariance=diag",
                               "重さ,é\n0,5\n1,7\n2,6\n100,50\n101,70\n102,60\n");
    assert_status(&fit, 200);
    char *model;
    ck_assert_int_gt(asprintf(&model, "model=%s", fit.body), 0);
    http_request request = {.path = "/v1/gmm/predict?include=labels&keep=code,name",
                            .headers = {"Accept: text/csv"},
                            .form = {model, "data=é\tname\tcode\t重さ\n60\tZoë\t007\t99\n6\tAl\t1e3\t1\n"}};
    http_reply labelled = http_send(&service, request);
    assert_status(&labelled, 200);
    ck_assert_ptr_nonnull(strstr(labelled.body, "\n007\tZoë\t1"));
    ck_assert_ptr_nonnull(strstr(labelled.body, "\n1e3\tAl\t0"));
    free(model);
    http_free(&fit);
    http_free(&labelled);
    service_stop(&service);
}
END_TEST

START_TEST(another_compression_is_named)
{
    test_service service = service_start(NULL);
    http_request requests[] = {{.path = ONE_GAUSSIAN, .body = "\x28\xB5\x2F\xFD"},
                               {.path = ONE_GAUSSIAN, .body = "?", .headers = {"Content-Encoding: zstd"}}};
    for (int i = 0; i < COUNT_OF(requests); i++) {
        http_reply reply = http_send(&service, requests[i]);
        assert_problem(&reply, 415, NULL);
        ck_assert_ptr_nonnull(strstr(http_text(&reply, "detail"), "zstd"));
        http_free(&reply);
    }
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_kind_of_body_gives_the_same_fit);
    tcase_add_test(tests, a_stray_word_is_located);
    tcase_add_test(tests, the_option_that_an_error_asks_for_settles_the_reading);
    tcase_add_test(tests, a_form_predicts_by_name_and_returns_cells_as_typed);
    tcase_add_test(tests, another_compression_is_named);
}
