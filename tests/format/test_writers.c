/* The writers of replies, held to cJSON and to text that is spelt out here. */
#include <cjson/cJSON.h>
#include <math.h>

#include "base/random.h"
#include "format/number_text.h"
#include "format/write/csv_writer.h"
#include "format/write/json_writer.h"
#include "format/write/row_writer.h"
#include "support/suite.h"

static const char *text_of(output *out)
{
    assert_ok(out->run, output_finish(out));
    char *text = fitd_alloc_zero(out->run, out->size + 1, 1), *to = text;
    for (size_t i = 0; i < out->piece_count; i++)
        to = mempcpy(to, out->pieces[i].iov_base, out->pieces[i].iov_len);
    return text;
}

static const char *write_rows(fitd_run *run, const row_plan *plan, double *total)
{
    output out = output_open(run, run);
    if (!plan->writer->by_rows)
        json_begin_object(&out, NULL);
    row_pieces printed;
    assert_ok(run, row_write(&out, plan, &printed));
    if (total)
        *total = printed.total;
    if (!plan->writer->by_rows)
        json_end_object(&out);
    return text_of(&out);
}

START_TEST(json_is_one_line_with_commas_in_their_places)
{
    fitd_run *run = test_run_open(1);
    output out = output_open(run, run);
    json_begin_object(&out, NULL);
    json_put_numbers(&out, "a", (double[]){1, 0.5, NAN, -2}, 3, (size_t[]){2, 1, 2});
    json_put_numbers(&out, "b", NULL, 2, (size_t[]){0, 2});
    json_put_counts(&out, "c", (size_t[]){100000, 0}, 2);
    json_begin_array(&out, "d");
    json_put_text(&out, NULL, "\\\t日本🙂");
    json_put_text(&out, NULL, NULL);
    json_put_flag(&out, NULL, true);
    json_end_array(&out);
    json_end_object(&out);
    ck_assert_str_eq(text_of(&out),
                     "{\"a\":[[[1,0.5]],[[null,-2]]],\"b\":[],\"c\":[100000,0],\"d\":[\"\\\\\\t日本🙂\",null,true]}");
    test_run_close(run);
}
END_TEST

START_TEST(long_text_keeps_every_character_and_mends_bad_bytes)
{
    enum { REPEATS = 300 };
    static const char UNIT[] = "🙂\0\x01\"\xFFé", PRINTED[] = "🙂\\u0000\\u0001\\\"\uFFFDé";
    char text[REPEATS * 4 + sizeof UNIT], expected[REPEATS * 4 + sizeof PRINTED + 2], printed[6 * sizeof text];
    for (size_t before = 0; before < REPEATS; before++) {
        char *end = text, *expected_end = stpcpy(expected, "\"");
        for (size_t i = 0; i < before; i++) {
            end = stpcpy(end, i % 2 ? "日" : "a");
            expected_end = stpcpy(expected_end, i % 2 ? "日" : "a");
        }
        stpcpy(stpcpy(expected_end, PRINTED), "\"");
        *json_print_text(printed, span_between(text, mempcpy(end, UNIT, sizeof UNIT - 1))) = '\0';
        ck_assert_str_eq(printed, expected);
    }
}
END_TEST

static const char *const CELLS[][2] = {
    {"plain", "plain"},      {"", ""},          {"a,b", "\"a,b\""},    {"5\" nail", "\"5\"\" nail\""},
    {"a\nb", "\"a\nb\""},    {"=1+1", "'=1+1"}, {"+x", "'+x"},         {"-x", "'-x"},
    {"@SUM(1)", "'@SUM(1)"}, {" =1", "' =1"},   {"\tx", "\"'\tx\""},   {"＝1", "'＝1"},
    {"a;=1", "\"a;=1\""},    {"a=1", "a=1"},    {"=1,2", "\"'=1,2\""}, {"日本", "日本"},
};

START_TEST(csv_text_is_quoted_and_never_a_formula)
{
    char text[64];
    *csv_print_text(text, "", span_of(CELLS[_i][0])) = '\0';
    ck_assert_str_eq(text, CELLS[_i][1]);
}
END_TEST

enum { WIDTH = 3 };

/* Any finite bits, so that every length of text comes up. */
static double value_at(size_t row, size_t column)
{
    uint64_t bits = random_mix(row * WIDTH + column + 1);
    double value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

static fitd_status random_rows(fitd_run *scope, const void *context, row_block *block)
{
    (void)scope, (void)context;
    for (size_t row = block->begin; row < block->end; row++) {
        ((int32_t *)block->values[0])[row - block->begin] = (int32_t)row;
        for (size_t column = 0; column < WIDTH; column++)
            ((double *)block->values[1])[(row - block->begin) * WIDTH + column] = value_at(row, column);
        block->sum += 1.0 / (double)(row + 1);
    }
    return FITD_OK;
}

static row_plan random_plan(size_t rows)
{
    row_plan plan = {.rows = rows, .source = random_rows, .writer = &JSON_WRITER, .decimals = NUMBER_EXACT};
    row_add(&plan, (row_field){.member = "row", .heading = "row", .type = ROW_INDEXES});
    row_add(&plan, (row_field){.member = "values", .heading = "value_", .type = ROW_NUMBERS, .width = WIDTH});
    return plan;
}

static const size_t ROW_COUNTS[] = {0, 1, 1535, 1536, 1537, 20000};

START_TEST(rows_read_back_in_order_to_the_same_bits)
{
    fitd_run *run = test_run_open(3);
    row_plan plan = random_plan(ROW_COUNTS[_i]);
    cJSON *parsed = cJSON_Parse(write_rows(run, &plan, NULL));
    ck_assert_ptr_nonnull(parsed);
    const cJSON *index = cJSON_GetObjectItem(parsed, "row")->child, *values;
    size_t row = 0, wrong = 0;
    for (values = cJSON_GetObjectItem(parsed, "values")->child; values; values = values->next, index = index->next) {
        for (int column = 0; column < WIDTH; column++)
            wrong += cJSON_GetArrayItem(values, column)->valuedouble != value_at(row, (size_t)column);
        wrong += index->valuedouble != (double)row++;
    }
    ck_assert_uint_eq(row, plan.rows);
    ck_assert_uint_eq(wrong, 0);
    cJSON_Delete(parsed);
    test_run_close(run);
}
END_TEST

START_TEST(text_and_total_do_not_depend_on_threads)
{
    fitd_run *alone = test_run_open(1), *team = test_run_open(4);
    row_plan plan = random_plan(50000);
    plan.writer = _i ? &CSV_WRITER : &JSON_WRITER;
    double first, second;
    ck_assert(strcmp(write_rows(alone, &plan, &first), write_rows(team, &plan, &second)) == 0);
    ck_assert_double_eq(first, second);
    ck_assert_double_eq_tol(first, log(50000) + 0.5772156649 + 1 / 100000.0, 1e-9); /* the harmonic series */
    test_run_close(alone);
    test_run_close(team);
}
END_TEST

static fitd_status two_rows(fitd_run *scope, const void *context, row_block *block)
{
    (void)scope, (void)context;
    memcpy(block->values[0], (int32_t[]){1, 2}, 2 * sizeof(int32_t));
    memcpy(block->values[1], (double[]){0.126, 0.874, 1e-9, NAN}, 4 * sizeof(double));
    return FITD_OK;
}

START_TEST(classes_kept_columns_and_decimals_take_each_format_s_form)
{
    fitd_run *run = test_run_open(1);
    table_classes classes = {.kind = TABLE_TEXT, .count = 2, .texts = (const char *[]){"a,b", "=c"}};
    row_plan plan = {.rows = 2, .source = two_rows, .writer = &JSON_WRITER, .decimals = 2};
    row_add(&plan, (row_field){.member = "c", .heading = "c", .type = ROW_CLASSES, .classes = &classes});
    row_add(&plan, (row_field){.member = "p", .heading = "p_", .type = ROW_NUMBERS, .width = 2, .classes = &classes});
    row_add(&plan, (row_field){.type = ROW_NUMBERS});
    ck_assert_str_eq(write_rows(run, &plan, NULL), "{\"c\":[\"=c\",null],\"p\":[[0.13,0.87],[0,null]]}");

    plan.writer = &CSV_WRITER;
    plan.kept = (table_selection){.count = 1, .indexes = (size_t[]){4}};
    plan.kept_texts = (table_text[]){{"-1,50", 5, TABLE_NUMBER}, {"-x", 2, TABLE_TEXT}};
    ck_assert_str_eq(write_rows(run, &plan, NULL), "column_4,c,\"p_a,b\",p_=c\n\"-1,50\",'=c,0.13,0.87\n'-x,,0,\n");
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, json_is_one_line_with_commas_in_their_places);
    tcase_add_test(tests, long_text_keeps_every_character_and_mends_bad_bytes);
    tcase_add_loop_test(tests, csv_text_is_quoted_and_never_a_formula, 0, sizeof CELLS / sizeof *CELLS);
    tcase_add_loop_test(tests, rows_read_back_in_order_to_the_same_bits, 0, sizeof ROW_COUNTS / sizeof *ROW_COUNTS);
    tcase_add_loop_test(tests, text_and_total_do_not_depend_on_threads, 0, 2);
    tcase_add_test(tests, classes_kept_columns_and_decimals_take_each_format_s_form);
}
