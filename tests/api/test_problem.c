/* Problem documents. */
#include <cjson/cJSON.h>
#include <string.h>

#include "api/api.h"
#include "support/suite.h"

START_TEST(a_problem_holds_the_places_that_apply)
{
    char text[API_PROBLEM_SIZE];
    fitd_error error = {.status = FITD_UNUSABLE, .row = 0, .line = FITD_NONE, .column = 2, .detail = "a \"b\"\n"};
    size_t size = api_problem(&error, api_http_status(error.status), text);
    ck_assert_uint_eq(size, strlen(text));
    ck_assert_str_eq(text, "{\"title\":\"Unprocessable Content\",\"status\":422,\"code\":\"unusable\","
                           "\"detail\":\"a \\\"b\\\"\\n\",\"row\":0,\"column\":2}");

    error = (fitd_error){.code = "own", .field = "f", .row = FITD_NONE, .line = 3, .column_name = "é\xFF"};
    api_problem(&error, 400, text);
    ck_assert_str_eq(text, "{\"title\":\"Bad Request\",\"status\":400,\"code\":\"own\",\"detail\":\"\",\"field\":\"f\","
                           "\"line\":3,\"column\":\"é\uFFFD\"}");
}
END_TEST

START_TEST(the_longest_problem_is_whole)
{
    fitd_error error = {.status = FITD_TOO_LARGE, .row = INT64_MAX, .line = INT64_MAX};
    memset(error.field, 1, sizeof error.field - 1);
    memset(error.column_name, 1, sizeof error.column_name - 1);
    memset(error.detail, 1, sizeof error.detail - 1);
    char text[API_PROBLEM_SIZE];
    api_problem(&error, 431, text);
    cJSON *parsed = cJSON_Parse(text);
    ck_assert_pstr_eq(cJSON_GetStringValue(cJSON_GetObjectItem(parsed, "detail")), error.detail);
    ck_assert_pstr_eq(cJSON_GetStringValue(cJSON_GetObjectItem(parsed, "column")), error.column_name);
    cJSON_Delete(parsed);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_problem_holds_the_places_that_apply);
    tcase_add_test(tests, the_longest_problem_is_whole);
}
