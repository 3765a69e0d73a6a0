/* One declaration reads an option from JSON and from text alike. */
#include <math.h>

#include "api/options/option.h"
#include "support/suite.h"

typedef struct example {
    bool flag;
    size_t count;
    double number;
    unsigned word, words;
    option_list counts;
    table_references columns;
    span document;
} example;

static const option_word COLOURS[] = {{"red", 1}, {"green", 2}, {"blue", 4}, {" ", 8}, {0}};
static const option_word AUTO[] = {{"auto", 7}, {0}};

static const option FLAG = {OPTION("flag", OPTION_FLAG, example, flag)};
static const option COUNT = {OPTION("count", OPTION_COUNT, example, count), .least = 1, .most = 1000};
static const option NUMBER = {OPTION("number", OPTION_NUMBER, example, number), .above_least = true, .most = INFINITY};
static const option WORD = {OPTION("word", OPTION_WORD, example, word), .words = COLOURS};
static const option WORDS = {OPTION("words", OPTION_WORDS, example, words), .words = COLOURS};
static const option COUNTS = {OPTION("counts", OPTION_COUNTS, example, counts), .least = 1, .most = 9, .words = AUTO};
static const option COLUMNS = {OPTION("columns", OPTION_COLUMNS, example, columns)};
static const option DOCUMENT = {OPTION("document", OPTION_DOCUMENT, example, document)};

static const bool JSON = true, TEXT = false;

static fitd_run *run;

static void open_run(void)
{
    run = test_run_open(1);
}

static void close_run(void)
{
    test_run_close(run);
}

static example read_one(const option *declared, bool is_json, const char *text)
{
    example result = {.words = 99};
    assert_ok(run, option_read(run, declared, (option_value){span_of(text), .is_json = is_json}, &result));
    return result;
}

START_TEST(single_values_are_read_from_json_and_text)
{
    ck_assert(read_one(&FLAG, JSON, "true").flag && read_one(&FLAG, TEXT, "TRUE").flag &&
              read_one(&FLAG, TEXT, "").flag);
    ck_assert(!read_one(&FLAG, JSON, "false").flag && !read_one(&FLAG, TEXT, "0").flag);
    ck_assert_uint_eq(read_one(&COUNT, JSON, "1e3").count, 1000);
    ck_assert_uint_eq(read_one(&COUNT, JSON, "\"12\"").count, 12);
    ck_assert_uint_eq(read_one(&COUNT, TEXT, "7\r\n").count, 7);
    ck_assert_double_eq(read_one(&NUMBER, TEXT, ".5").number, 0.5);
    ck_assert_uint_eq(read_one(&WORD, JSON, "\"gr\\u0065en\"").word, 2);
    ck_assert_uint_eq(read_one(&WORD, TEXT, " Blue ").word, 4);
    ck_assert_uint_eq(read_one(&WORD, TEXT, " ").word, 8);
    ck_assert(span_is(read_one(&DOCUMENT, TEXT, " {\"a\":1}\n").document, "{\"a\":1}"));
    ck_assert(span_is(read_one(&DOCUMENT, JSON, "\"{\\\"a\\\":1}\"").document, "{\"a\":1}"));
}
END_TEST

START_TEST(lists_are_read_from_json_and_text)
{
    ck_assert_uint_eq(read_one(&WORDS, JSON, "[\"red\",\"blue\"]").words, 5);
    ck_assert_uint_eq(read_one(&WORDS, TEXT, "red, green").words, 3);
    ck_assert_uint_eq(read_one(&WORDS, JSON, "\"green\"").words, 2);
    ck_assert_uint_eq(read_one(&WORDS, TEXT, "").words, 0);
    option_list counts = read_one(&COUNTS, TEXT, "auto").counts;
    ck_assert(counts.length == 0 && counts.word == 7);
    const option_list lists[] = {read_one(&COUNTS, TEXT, "3,1").counts, read_one(&COUNTS, TEXT, "[3, 1]").counts,
                                 read_one(&COUNTS, JSON, "[3,1]").counts};
    for (size_t i = 0; i < 3; i++)
        ck_assert(lists[i].length == 2 && lists[i].counts[0] == 3 && lists[i].counts[1] == 1);
}
END_TEST

START_TEST(column_names_may_hold_commas_and_brackets)
{
    table_references found = read_one(&COLUMNS, JSON, "[\"a,b\",2]").columns;
    ck_assert(found.given && found.count == 2 && span_is(found.items[0], "a,b") && span_is(found.items[1], "2"));
    found = read_one(&COLUMNS, TEXT, "[mg] dose,age").columns;
    ck_assert(found.count == 2 && span_is(found.items[0], "[mg] dose") && span_is(found.items[1], "age"));
}
END_TEST

static const struct {
    const option *declared;
    bool is_json;
    const char *text, *says;
} REFUSALS[] = {
    {&FLAG, true, "2", "flag takes true or false, and not 2"},
    {&COUNT, true, "0", "a whole number from 1 to 1000, and not 0"},
    {&COUNT, true, "1001", "not 1001"},
    {&COUNT, true, "2.5", "not 2.5"},
    {&COUNT, true, "true", "not true"},
    {&COUNT, true, "[2]", "not [2]"},
    {&COUNT, false, "", "not \"\""},
    {&COUNT, false, "2 or 3", "not \"2 or 3\""},
    {&NUMBER, true, "0", "a number above 0"},
    {&NUMBER, true, "1e999", "not 1e999"},
    {&NUMBER, true, "NaN", "not NaN"},
    {&WORD, false, "gren", "did you mean \"green\"?"},
    {&WORDS, true, "[\"red\",3]", "not 3"},
    {&COUNTS, true, "[]", "not an empty list"},
    {&COUNTS, false, "1,10", "from 1 to 9, a list of them, or \"auto\", and not \"10\""},
    {&COUNTS, false, "auto,2", "not \"auto\""},
    {&COLUMNS, true, "[[1]]", "not [1]"},
    {&DOCUMENT, true, "[1]", "a JSON object"},
    {&DOCUMENT, false, "fit.json", "not \"fit.json\""},
};

START_TEST(a_refusal_says_what_the_option_takes)
{
    example result;
    option_value value = {span_of(REFUSALS[_i].text), .is_json = REFUSALS[_i].is_json};
    ck_assert_int_eq(option_read(run, REFUSALS[_i].declared, value, &result), FITD_UNUSABLE);
    ck_assert_str_eq(fitd_error_of(run)->code, "invalid_option");
    ck_assert_str_eq(fitd_error_of(run)->field, REFUSALS[_i].declared->name);
    ck_assert_msg(strstr(fitd_error_of(run)->detail, REFUSALS[_i].says), "%s", fitd_error_of(run)->detail);
}
END_TEST

START_TEST(a_list_has_a_limit)
{
    static char text[2 * OPTION_MAX_ITEMS + 2];
    for (size_t i = 0; i < sizeof text - 1; i++)
        text[i] = i % 2 ? ',' : '1';
    example result;
    assert_ok(run, option_read(run, &COUNTS, (option_value){{text, sizeof text - 3}, .is_json = TEXT}, &result));
    ck_assert_int_eq(option_read(run, &COUNTS, (option_value){span_of(text), .is_json = TEXT}, &result), FITD_UNUSABLE);
    ck_assert_ptr_nonnull(strstr(fitd_error_of(run)->detail, "4096"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_run, close_run);
    tcase_add_test(tests, single_values_are_read_from_json_and_text);
    tcase_add_test(tests, lists_are_read_from_json_and_text);
    tcase_add_test(tests, column_names_may_hold_commas_and_brackets);
    tcase_add_loop_test(tests, a_refusal_says_what_the_option_takes, 0, sizeof REFUSALS / sizeof *REFUSALS);
    tcase_add_test(tests, a_list_has_a_limit);
}
