/* The routes of relevance vector machines, through the real binary. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/http.h"
#include "support/suite.h"

#define FIT "/v1/rvm/fit"
#define PREDICT "/v1/rvm/predict"

/* Fits, and posts the whole reply back with `data`. */
static http_reply fit_and_predict(const test_service *service, http_request request, const char *path, const char *data)
{
    http_reply fit = http_send(service, request);
    assert_status(&fit, 200);
    char *body;
    ck_assert_int_gt(asprintf(&body, "{\"model\":%s,\"data\":%s}", fit.body, data), 0);
    http_reply reply = http_post(service, path, body);
    assert_status(&reply, 200);
    free(body);
    http_free(&fit);
    return reply;
}

START_TEST(the_sine_points_give_the_textbook_s_fit)
{
    test_service service = service_start(NULL);
    http_request request = {.path = FIT "?target=t&gamma=20", .form = {"data=@examples/data/sine.csv"}};
    http_reply reply = http_send(&service, request);
    assert_status(&reply, 200);
    ck_assert_ptr_nonnull(strstr(reply.body, "\"relevance_vectors\":[2,7,9]"));
    ck_assert_str_eq(http_text(&reply, "model.task"), "regression");
    ck_assert_str_eq(http_text(&reply, "model.columns.0"), "x");
    ck_assert_double_eq(http_number(&reply, "model.vectors.1.0"), 0.777778);
    ck_assert_double_eq_tol(http_number(&reply, "log_likelihood"), -3.911293, 1e-5);
    http_free(&reply);

    reply = fit_and_predict(&service, request, PREDICT "?variance=textbook", "[0.25,50]");
    ck_assert_double_eq_tol(http_number(&reply, "sd.0"), 0.28218, 1e-3);
    ck_assert_double_eq_tol(http_number(&reply, "sd.1"), 0.24026, 1e-3);
    http_free(&reply);
    service_stop(&service);
}
END_TEST

START_TEST(the_target_tells_the_task_and_its_values_come_back)
{
    static const struct {
        const char *members, *reply_holds;
    } CASES[] = {
        {"\"target\":[\"né\",\"né\",\"né\",\"a\",\"a\",\"a\"]",
         "\"labels\":[1,0],\"predicted_classes\":[\"né\",\"a\"]"},
        {"\"target\":[true,true,true,false,false,false]", "\"predicted_classes\":[true,false]"},
        {"\"target\":[0,0,0,1,1,1]", "\"predicted_classes\":[0,1]"},
        {"\"target\":[7,7,7,2.5,2.5,2.5],\"task\":\"classification\"", "\"predicted_classes\":[7,2.5]"},
        {"\"target\":[0,0,0,1,1,1],\"task\":\"regression\"", "\"mean\":[0,1]"},
        {"\"target\":[1,1,1,1,1,1]", "\"mean\":[1,1]"},
        {"\"target\":[0,0,0,0,0,0]", "\"mean\":[0,0]"},
        {"\"target\":[5,5,5,5,5,5],\"kernel\":\"linear\"", "\"mean\":[5,5]"},
    };
    test_service service = service_start(NULL);
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        char body[256];
        snprintf(body, sizeof body, "{\"data\":[1,2,3,11,12,13],%s}", CASES[i].members);
        http_reply reply =
            fit_and_predict(&service, (http_request){.path = FIT, .body = body}, PREDICT "?decimals=0", "[2,12]");
        ck_assert_msg(strstr(reply.body, CASES[i].reply_holds), "no %s in %s", CASES[i].reply_holds, reply.body);
        http_free(&reply);
    }
    service_stop(&service);
}
END_TEST

START_TEST(weights_and_target_are_no_inputs_and_columns_match_by_name)
{
    test_service service = service_start(NULL);
    http_request request = {.path = FIT "?target=y&row_weights=w&kernel=linear",
                            .body = "a,y,w,b\n1,1,2,1\n2,4,1,1\n0,-4,1,2\n3,3,3,3\n5,7,1,4\n9,99,0,9\n"};
    http_reply reply = fit_and_predict(&service, request, PREDICT, "[{\"note\":\"x\",\"b\":10,\"a\":100}]");
    ck_assert_double_eq_tol(http_number(&reply, "mean.0"), 3 * 100 - 2 * 10, 1e-6);
    http_free(&reply);
    service_stop(&service);
}
END_TEST

/* The expected values were worked out from each file with numpy, by the formulas in docs/rvm.md. */
START_TEST(stored_models_still_predict)
{
    static const struct {
        const char *model, *data, *member;
        double value;
    } CASES[] = {
        {"model=@tests/fixtures/rvm-v1-regression.json", "data=[1.5]", "mean.0", 0.0015569204744641492},
        {"model=@tests/fixtures/rvm-v1-regression.json", "data=[1.5]", "sd.0", 0.6589526743465368},
        {"model=@tests/fixtures/rvm-v1-linear.json", "data=[[6,2.9,4.8]]", "mean.0", 1.6791693821991434},
        {"model=@tests/fixtures/rvm-v1-linear.json", "data=[[6,2.9,4.8]]", "sd.0", 0.19308564505658843},
        {"model=@tests/fixtures/rvm-v1-two-classes.json", "data=[[0,0.5]]", "probabilities.0.1", 0.5100279504365623},
        {"model=@tests/fixtures/rvm-v1-many-classes.json", "data=[[6,2.9,4.8,1.6]]", "probabilities.0.2",
         0.2530289625499873},
        {"model=@tests/fixtures/rvm-v2-regression.json", "data=[[20,\"b\"]]", "mean.0", 9.791384785278098},
        {"model=@tests/fixtures/rvm-v2-regression.json", "data=[[900,\"c\"]]", "novelty.0", 0.061990647589968306},
        {"model=@tests/fixtures/rvm-v2-regression.json", "data=[[900,\"c\"]]", "upper.0", 56.902356843545476},
        {"model=@tests/fixtures/rvm-v2-classes.json", "data=[[20,\"b\"]]", "probabilities.0.2", 0.8724967994769695},
        {"model=@tests/fixtures/rvm-v2-classes.json", "data=[[900,\"c\"]]", "probabilities.0.0", 0.616921832270778},
        {"model=@tests/fixtures/rvm-v2-linear.json", "data=[[20,\"b\"]]", "mean.0", 9.893780792882497},
        {"model=@tests/fixtures/rvm-v2-linear.json", "data=[[900,\"c\"]]", "upper.0", 50.68752280711956},
        {"model=@tests/fixtures/rvm-v2-polynomial.json", "data=[0.6]", "mean.0", 0.9335792109364531},
        {"model=@tests/fixtures/rvm-v2-polynomial.json", "data=[0.6]", "sd.0", 0.09403483007528265},
    };
    test_service service = service_start(NULL);
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        http_reply reply =
            http_send(&service, (http_request){.path = PREDICT, .form = {CASES[i].model, CASES[i].data}});
        assert_status(&reply, 200);
        ck_assert_double_eq_tol(http_number(&reply, CASES[i].member), CASES[i].value,
                                CASES[i].value > 9 ? 1e-11 : 1e-13);
        http_free(&reply);
    }
    service_stop(&service);
}
END_TEST

START_TEST(text_booleans_and_gaps_are_inputs)
{
    static const char *const DRIVES[] = {"4", "f", "4", "r"};
    char table[4096], *end = stpcpy(table, "x,member,drive,t\n,TRUE,f,\n");
    for (int i = 0; i < 100; i++)
        end += sprintf(end, "%d,%s,%s,%.2f\n", i % 7, i % 3 ? "FALSE" : "TRUE", DRIVES[i % 4],
                       i % 7 + 10 * (i % 3 == 0) + 20 * (i % 4 == 1) + 0.01 * (i % 11));
    test_service service = service_start(NULL);
    http_request request = {.path = FIT "?target=t", .body = table};
    http_reply reply = http_send(&service, request);
    ck_assert_str_eq(http_text(&reply, "model.levels.2.1"), "f");
    ck_assert_str_eq(http_text(&reply, "warnings.0.code"), "ignored_row");
    ck_assert_double_gt(http_number(&reply, "validation.r2"), 0.99);
    http_free(&reply);

    reply =
        fit_and_predict(&service, request, PREDICT "?level=0.5", "[[3,true,\"f\"],[3,false,\"4\"],[3,false,\"new\"]]");
    ck_assert_double_eq_tol(http_number(&reply, "mean.0"), 33.05, 0.2);
    ck_assert_double_eq_tol(http_number(&reply, "mean.1"), 3.05, 0.2);
    ck_assert_double_eq_tol((http_number(&reply, "upper.1") - http_number(&reply, "lower.1")) /
                                http_number(&reply, "sd.1"),
                            2 * 0.6745, 1e-3);
    ck_assert_double_gt(http_number(&reply, "sd.2"), 5);
    ck_assert_str_eq(http_text(&reply, "warnings.0.code"), "unknown_level");
    http_free(&reply);
    service_stop(&service);
}
END_TEST

START_TEST(a_target_of_codes_is_queried_unless_the_task_is_named)
{
    test_service service = service_start(NULL);
    for (int named = 0; named < 2; named++) {
        http_reply reply = http_post(&service, named ? FIT "?task=regression" : FIT,
                                     "{\"data\":[1,2,3,4,5,6],\"target\":[1,1,2,2,3,3]}");
        assert_status(&reply, 200);
        ck_assert_int_eq(strstr(reply.body, "target_may_be_classes") == NULL, named);
        http_free(&reply);
    }
    service_stop(&service);
}
END_TEST

static void assert_csv(const test_service *service, const char *model, const char *data, const char *heading,
                       const char *line)
{
    http_request request = {
        .path = PREDICT "?keep=name&decimals=2", .headers = {"Accept: text/csv"}, .form = {model, data}};
    http_reply reply = http_send(service, request);
    assert_status(&reply, 200);
    ck_assert_msg(strstr(reply.body, heading) == reply.body && strstr(reply.body, line), "%s", reply.body);
    http_free(&reply);
}

START_TEST(predictions_come_as_csv)
{
    test_service service = service_start(NULL);
    assert_csv(&service, "model=@tests/fixtures/rvm-v1-regression.json", "data=name,x\nfar,1.5\n",
               "name,mean,sd,lower,upper,novelty", "\nfar,0,0.66");
    assert_csv(&service, "model=@tests/fixtures/rvm-v1-two-classes.json", "data=ys,name,xs\n0.5,edge,0\n",
               "name,label,predicted_class,probability_0,probability_1", "\nedge,1,1,0.49,0.51");
    service_stop(&service);
}
END_TEST

START_TEST(a_fit_streams_progress_and_then_its_result)
{
    test_service service = service_start(NULL);
    http_request request = {.path = FIT "?target=accel",
                            .headers = {"Accept: text/event-stream"},
                            .form = {"data=@examples/data/mcycle.csv"}};
    http_reply reply = http_send(&service, request);
    assert_status(&reply, 200);
    const char *progress = strstr(reply.body, "event: progress");
    ck_assert_ptr_nonnull(progress);
    ck_assert_ptr_nonnull(strstr(progress, "event: result\ndata: {\"model\":{\"type\":\"rvm\""));
    http_free(&reply);
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_sine_points_give_the_textbook_s_fit);
    tcase_add_test(tests, the_target_tells_the_task_and_its_values_come_back);
    tcase_add_test(tests, weights_and_target_are_no_inputs_and_columns_match_by_name);
    tcase_add_test(tests, stored_models_still_predict);
    tcase_add_test(tests, text_booleans_and_gaps_are_inputs);
    tcase_add_test(tests, a_target_of_codes_is_queried_unless_the_task_is_named);
    tcase_add_test(tests, predictions_come_as_csv);
    tcase_add_test(tests, a_fit_streams_progress_and_then_its_result);
}
