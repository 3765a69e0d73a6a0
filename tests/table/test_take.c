#include <stdio.h>

#include "support/tables.h"
#include "table/take.h"

static const struct {
    const char *values, *classes, *labels;
    table_kind kind;
    bool by_default;
} CLASSES[] = {
    {"[10, 9, -0.0, 0, null, \"9\"]", "0|9|10|", "2 1 0 0 -1 1 ", TABLE_NUMBER, false},
    {"[1, 0, 1]", "0|1|", "1 0 1 ", TABLE_NUMBER, true},
    {"[true, false, null]", "0|1|", "1 0 -1 ", TABLE_BOOLEAN, true},
    {"[\"b\", \"\\u00e9\", \"B\", \"é\", \"\"]", "B|b|é|", "1 2 0 2 -1 ", TABLE_TEXT, true},
    {"[\"é\", \"e\\u0301\", \" é \", \"e\"]", "e|é|", "1 1 1 0 ", TABLE_TEXT, true},
    {"007,3+,\"a,\"\"b\",NA,7,", "007|3+|7|a,\"b|", "0 1 3 -1 2 -1 ", TABLE_TEXT, false},
};

START_TEST(classes_are_sorted_and_keep_their_type)
{
    fitd_run *run = test_run_open(1);
    table column;
    table_classes classes;
    assert_ok(run, body_read_column(run, span_of(CLASSES[_i].values), false, "target", NULL, &column));
    assert_ok(run, table_take_classes(run, &column, 0, "target", TABLE_ALLOW_MISSING, &classes));
    char values[64] = "", labels[64] = "";
    for (size_t i = 0; i < classes.count; i++) {
        if (classes.texts)
            snprintf(values + strlen(values), 8, "%s|", classes.texts[i]);
        else
            snprintf(values + strlen(values), 16, "%g|", classes.numbers[i]);
    }
    for (size_t row = 0; row < column.rows; row++)
        snprintf(labels + strlen(labels), 8, "%d ", classes.labels[row]);
    ck_assert_str_eq(values, CLASSES[_i].classes);
    ck_assert_str_eq(labels, CLASSES[_i].labels);
    ck_assert_int_eq(classes.kind, CLASSES[_i].kind);
    ck_assert(table_holds_classes(&column, 0) == CLASSES[_i].by_default);
    test_run_close(run);
}
END_TEST

START_TEST(classes_that_differ_only_in_their_look_get_a_warning)
{
    fitd_run *run = test_run_open(1);
    table column;
    table_classes classes;
    assert_ok(run, body_read_column(run, span_of("yes,no,Yes,no.,ｎｏ,maybe"), false, "target", NULL, &column));
    assert_ok(run, table_take_classes(run, &column, 0, "target", TABLE_ALLOW_MISSING, &classes));
    ck_assert_uint_eq(classes.count, 6);
    ck_assert_uint_eq(fitd_warning_count(run), 3);
    ck_assert_str_eq(fitd_warning_at(run, 0)->code, "similar_classes");
    ck_assert_ptr_nonnull(strstr(fitd_warning_at(run, 0)->message, "\"yes\" and \"Yes\""));
    test_run_close(run);
}
END_TEST

START_TEST(a_bad_weight_is_named)
{
    const char *cases[][2] = {{"1,-2", "row 1 of row_weights: \"-2\" is negative"},
                              {"[1,null]", "row 1 of row_weights: the cell is missing"},
                              {"x,1", "row 0 of row_weights: \"x\" is not a number"},
                              {"0,0", "every weight is zero"}};
    fitd_run *run = test_run_open(1);
    table column;
    double *weights;
    assert_ok(run, body_read_column(run, span_of(cases[_i][0]), false, "row_weights", NULL, &column));
    ck_assert_int_eq(table_take_weights(run, &column, 0, "row_weights", &weights), FITD_UNUSABLE);
    ck_assert_msg(strstr(fitd_error_of(run)->detail, cases[_i][1]), "%s", fitd_error_of(run)->detail);
    ck_assert_str_eq(fitd_error_of(run)->field, "row_weights");
    test_run_close(run);
}
END_TEST

START_TEST(the_first_bad_cell_is_located)
{
    fitd_run *run = test_run_open(1);
    table data;
    fitd_table matrix;
    assert_ok(run, test_read_table(run, &(reading_case){.body = "a,b\n1,2\n\n3,\nx,6\n"}, &data));
    table_selection both = {.count = 2, .indexes = (size_t[]){0, 1}};
    ck_assert_int_eq(table_take_matrix(run, &data, &both, TABLE_REFUSE_MISSING, &matrix), FITD_UNUSABLE);
    ck_assert(fitd_error_of(run)->row == 1 && fitd_error_of(run)->line == 4 && fitd_error_of(run)->column == 1);
    ck_assert_str_eq(fitd_error_of(run)->column_name, "b");
    test_run_close(run);
}
END_TEST

START_TEST(a_whole_table_is_not_copied_and_keeps_its_text)
{
    fitd_run *run = test_run_open(1);
    table data;
    fitd_table matrix;
    table_text *texts;
    assert_ok(run, test_read_table(run, &(reading_case){.body = "a,b\n007,\"$1,000.50\"\n1e0,n/a\n"}, &data));
    const double *cells = data.cells;
    table_selection both = {.count = 2, .indexes = (size_t[]){0, 1}};
    assert_ok(run, table_take_matrix(run, &data, &both, TABLE_ALLOW_MISSING, &matrix));
    ck_assert_ptr_eq(matrix.values, cells);
    assert_ok(run, table_texts(run, &data, &both, &texts));
    const char *typed[] = {"007", "$1,000.50", "1e0", "n/a"};
    for (size_t i = 0; i < 4; i++)
        ck_assert(span_is(table_text_span(texts[i]), typed[i]) &&
                  texts[i].kind == (i < 3 ? TABLE_NUMBER : TABLE_MISSING));
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, classes_are_sorted_and_keep_their_type, 0, COUNT_OF(CLASSES));
    tcase_add_test(tests, classes_that_differ_only_in_their_look_get_a_warning);
    tcase_add_loop_test(tests, a_bad_weight_is_named, 0, 4);
    tcase_add_test(tests, the_first_bad_cell_is_located);
    tcase_add_test(tests, a_whole_table_is_not_copied_and_keeps_its_text);
}
