/* POST /v1/table shows how the service reads a table. */
#include <stdio.h>
#include <string.h>

#include "support/http.h"
#include "support/suite.h"

static http_reply read_table(const char *path, const char *body)
{
    test_service service = service_start(NULL);
    http_reply reply = http_post(&service, path, body);
    service_stop(&service);
    assert_status(&reply, 200);
    return reply;
}

static const char *const READINGS[][3] = {
    {"/v1/table", "id;name;size\n1;Ünal;1,5\n2;;NA\n3;\"a\"\"b\";-2\n",
     "{\"rows\":3,\"columns\":[{\"name\":\"id\",\"index\":0,\"type\":\"numeric\",\"used\":false,\"missing\":0},"
     "{\"name\":\"name\",\"index\":1,\"type\":\"text\",\"used\":false,\"missing\":1},"
     "{\"name\":\"size\",\"index\":2,\"type\":\"numeric\",\"used\":true,\"missing\":1}],"
     "\"warnings\":[{\"code\":\"ignored_column\""},
    {"/v1/table", "id;name;size\n1;Ünal;1,5\n2;;NA\n3;\"a\"\"b\";-2\n",
     "\"data\":[[1,\"Ünal\",1.5],[2,null,null],[3,\"a\\\"b\",-2]]}"},
    {"/v1/table?max_rows=0", "[1,2]",
     "{\"rows\":2,\"columns\":[{\"name\":null,\"index\":0,\"type\":\"numeric\",\"used\":true,\"missing\":0}],"
     "\"warnings\":[],\"data\":[],\"row_indexes\":[]}"},
    {"/v1/table?max_rows=9", "[1,2]", "\"data\":[[1],[2]],\"row_indexes\":[0,1]}"},
    {"/v1/table?row_indexes=2,0,2", "[5,6,7]", "\"data\":[[7],[5],[7]],\"row_indexes\":[2,0,2]}"},
    {"/v1/table?exclude=a", "a,b\n1,2\n", "\"name\":\"a\",\"index\":0,\"type\":\"numeric\",\"used\":false"},
    {"/v1/table", "x,y\n1,2\n3,4 kg\n", "\"data\":[[1,2],[3,\"4 kg\"]]"},
    {"/v1/table", "x,y\n1,2\n3,4 kg\n", "\"code\":\"unusable_column\""},
    {"/v1/table", "[{\"a\":\"b\"}]", "\"code\":\"unusable_column\""},
    {"/v1/table", "x,open\n5,true\n2,false\n",
     "\"type\":\"text\",\"used\":true,\"missing\":0}],\"warnings\":[],\"data\":[[5,\"true\"],[2,\"false\"]]"},
    {"/v1/table", "[[5,true],[2,null]]",
     "\"type\":\"text\",\"used\":true,\"missing\":1}],\"warnings\":[],\"data\":[[5,\"true\"],[2,null]]"},
    {"/v1/table", "n;spend\n1;1.250\n5;2.500\n", "\"data\":[[1,\"1.250\"],[5,\"2.500\"]]"},
    {"/v1/table", "n;spend\n1;1.250\n5;2.500\n", "decimal_mark"},
    {"/v1/table?decimal_mark=,", "n;spend\n1;1.250\n5;2.500\n", "\"warnings\":[],\"data\":[[1,1250],[5,2500]]"},
};

START_TEST(the_reply_shows_columns_cells_and_troubles)
{
    http_reply reply = read_table(READINGS[_i][0], READINGS[_i][1]);
    ck_assert_msg(strstr(reply.body, READINGS[_i][2]), "no %s in %s", READINGS[_i][2], reply.body);
    http_free(&reply);
}
END_TEST

START_TEST(the_used_columns_are_those_of_a_mixture)
{
    static const char *const CASES[][2] = {
        {"", "x,open,town\n5,true,Ayr\n2,false,Ayr\n9,true,Bath\n4,false,Bath\n"},
        {"columns=x,town", "x,open,town\n5,true,Ayr\n2,false,Ayr\n9,true,Bath\n4,false,Bath\n"},
        {"", "open,town,remark\ntrue,Ayr,a\nfalse,Ayr,b\ntrue,Bath,c\nfalse,Bath,d\n"},
    };
    test_service service = service_start(NULL);
    char path[64];
    snprintf(path, sizeof path, "/v1/table?%s", CASES[_i][0]);
    http_reply shown = http_post(&service, path, CASES[_i][1]);
    snprintf(path, sizeof path, "/v1/gmm/fit?components=1&%s", CASES[_i][0]);
    http_reply fit = http_post(&service, path, CASES[_i][1]);
    const cJSON *fitted = http_member(&fit, "model.columns")->child;
    for (const cJSON *column = http_member(&shown, "columns")->child; column; column = column->next) {
        const char *name = cJSON_GetObjectItem(column, "name")->valuestring;
        bool is_fitted = fitted && strcmp(fitted->valuestring, name) == 0;
        ck_assert_msg(cJSON_IsTrue(cJSON_GetObjectItem(column, "used")) == is_fitted, "%s in %s", name, shown.body);
        fitted = is_fitted ? fitted->next : fitted;
    }
    ck_assert_ptr_null(fitted);
    http_free(&shown);
    http_free(&fit);
    service_stop(&service);
}
END_TEST

START_TEST(a_sample_is_even_and_does_not_follow_a_cycle)
{
    static char body[8 * 10000];
    char *to = body;
    for (int row = 0; row < 10000; row++)
        to += sprintf(to, "%d\n", row);
    http_reply reply = read_table("/v1/table?max_rows=2500", body);
    const cJSON *cells = http_member(&reply, "data")->child;
    int shown = 0, wrong = 0, phases[4] = {0};
    for (const cJSON *index = http_member(&reply, "row_indexes")->child; index; index = index->next) {
        wrong += index->valueint / 4 != shown++ || cells->child->valueint != index->valueint;
        phases[index->valueint % 4]++;
        cells = cells->next;
    }
    ck_assert_int_eq(shown, 2500);
    ck_assert_int_eq(wrong, 0);
    for (int phase = 0; phase < 4; phase++)
        ck_assert_int_gt(phases[phase], 600);
    http_free(&reply);
}
END_TEST

START_TEST(listed_rows_must_exist_and_exclude_a_sample)
{
    test_service service = service_start(NULL);
    http_reply reply =
        http_post(&service, _i ? "/v1/table?row_indexes=3" : "/v1/table?row_indexes=0&max_rows=1", "[5,6,7]");
    assert_problem(&reply, 422, "invalid_option");
    ck_assert_str_eq(http_text(&reply, "field"), "row_indexes");
    http_free(&reply);
    service_stop(&service);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_reply_shows_columns_cells_and_troubles, 0, sizeof READINGS / sizeof *READINGS);
    tcase_add_loop_test(tests, the_used_columns_are_those_of_a_mixture, 0, 3);
    tcase_add_test(tests, a_sample_is_even_and_does_not_follow_a_cycle);
    tcase_add_loop_test(tests, listed_rows_must_exist_and_exclude_a_sample, 0, 2);
}
