/* Tables that are large enough to be cut into pieces, with something unusual far from the first lines. */
#include <stdio.h>
#include <stdlib.h>

#include "support/tables.h"
#include "table/source.h"
#include "table/take.h"

enum { ROWS = 60000 };

/* `row` is a format that takes the row's index. */
static char *repeat(const char *top, const char *row, size_t rows, const char *bottom)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs(top, out);
    for (size_t i = 0; i < rows; i++)
        fprintf(out, row, i);
    fputs(bottom, out);
    fclose(out);
    return text;
}

static fitd_status read_repeated(fitd_run *run, const char *top, const char *row, const char *bottom, table *result)
{
    char *text = repeat(top, row, ROWS, bottom);
    fitd_status status = test_read_table(run, &(reading_case){.body = text}, result);
    free(text);
    return status;
}

static const struct {
    const char *top, *row;
    size_t lines_above, lines_each;
} LAYOUTS[] = {
    {"n,x\n", "%zu,1\n", 1, 1},
    {"n,x\r\n", "%zu,1\r\n", 1, 1},
    {"n,x\r", "%zu,1\r", 1, 1},
    {"title\n\nn;x\n", "%zu;1\n;\n\n", 3, 3},
    {"n,x\n", "%zu,\"one\n2,\"\"two\"\"\n3,three\"\n", 1, 3},
    {"n,size,x\n", "%zu,5\" wide,\"one\n2,2,2\n3,3,3\n\"\n", 1, 4},
    {"", "[%zu,1]\n\n", 0, 2},
    {"", "{\"n\":%zu,\"x\":\"\\n\"}\r\n", 0, 1},
};

START_TEST(every_row_keeps_its_place_and_its_line)
{
    fitd_run *run = test_run_open(3);
    table read;
    assert_ok(run, read_repeated(run, LAYOUTS[_i].top, LAYOUTS[_i].row, "", &read));
    ck_assert_uint_eq(read.rows, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        if (table_cell(&read, row, 0) != row)
            ck_abort_msg("row %zu holds %g", row, table_cell(&read, row, 0));
    for (size_t row = 0; row < ROWS; row += ROWS / 3 - 1)
        ck_assert_uint_eq(table_line(run, &read, row), 1 + LAYOUTS[_i].lines_above + row * LAYOUTS[_i].lines_each);
    test_run_close(run);
}
END_TEST

START_TEST(a_late_ragged_row_is_located_past_empty_lines)
{
    fitd_run *run = test_run_open(3);
    table read;
    ck_assert_int_eq(read_repeated(run, "n,x\n", "%zu,1\n\n", "1,2,3\n", &read), FITD_UNUSABLE);
    ck_assert_uint_eq(fitd_error_of(run)->row, ROWS);
    ck_assert_uint_eq(fitd_error_of(run)->line, 2 * ROWS + 2);
    test_run_close(run);
}
END_TEST

START_TEST(a_late_number_settles_the_mark_of_all_above_it)
{
    fitd_run *run = test_run_open(3);
    table read;
    double *values;
    assert_ok(run, read_repeated(run, "n\tx\n", "%zu\t1.234\n", "0\t1.234,5\n", &read));
    assert_ok(run, table_take_numbers(run, &read, 1, "target", TABLE_REFUSE_MISSING, &values));
    ck_assert(values[0] == 1234 && values[ROWS] == 1234.5);
    test_run_close(run);
}
END_TEST

START_TEST(a_table_far_below_empty_lines_keeps_its_delimiter)
{
    char *text = repeat("", "\n", 30 * ROWS, "a,b\n1,2\n");
    assert_reading(&(reading_case)READS(text, "a b: 1 2"));
    free(text);
}
END_TEST

START_TEST(long_columns_keep_their_rows_and_their_kinds)
{
    fitd_run *run = test_run_open(3);
    char *first = repeat("{\"data\":{\"a\":[", "%zu,", ROWS, "null],\"b\":[1e200");
    table read;
    assert_ok(run, read_repeated(run, first, ", -%zu", "]}}", &read));
    ck_assert(read.rows == ROWS + 1 && read.columns == 2);
    for (size_t row = 0; row < ROWS; row++)
        if (table_cell(&read, row, 0) != row || -table_cell(&read, row + 1, 1) != row)
            ck_abort_msg("row %zu is out of place", row);
    ck_assert_uint_eq(read.about[0].kinds, TABLE_NUMBER | TABLE_MISSING);
    ck_assert_uint_eq(read.about[1].kinds, TABLE_NUMBER | TABLE_HUGE);
    free(first);
    test_run_close(run);
}
END_TEST

START_TEST(a_late_key_is_a_column)
{
    fitd_run *run = test_run_open(3);
    table read;
    assert_ok(run, read_repeated(run, "[", "{\"n\":%zu},", "{\"late\":7}]", &read));
    ck_assert(read.columns == 2 && strcmp(read.names[1], "late") == 0);
    ck_assert(cell_kind(table_cell(&read, 0, 1)) == TABLE_MISSING && table_cell(&read, ROWS, 1) == 7);
    test_run_close(run);
}
END_TEST

START_TEST(records_with_no_keys_in_common_are_refused)
{
    fitd_run *run = test_run_open(1);
    table read;
    ck_assert_int_eq(read_repeated(run, "[", "{\"k%zu\":1},", "{}]", &read), FITD_TOO_LARGE);
    ck_assert_str_eq(fitd_error_of(run)->code, "table_limit");
    test_run_close(run);
}
END_TEST

START_TEST(a_wide_first_row_does_not_claim_memory_for_short_ones)
{
    fitd_budget budget = {.limit = 32 << 20};
    fitd_run run;
    fitd_run_open(&run, NULL, &budget);
    char *top = repeat("[[", "%zu,", ROWS, "0]");
    table read;
    ck_assert_int_eq(read_repeated(&run, top, ",[%zu]", "]", &read), FITD_UNUSABLE);
    ck_assert_uint_eq(fitd_error_of(&run)->row, 1);
    free(top);
    fitd_run_close(&run);
}
END_TEST

START_TEST(width_has_a_limit)
{
    const char *forms[][3] = {{"[[", "%zu,", "0]]"},
                              {"", "%zu,", "0\n"},
                              {"[{", "\"%zu\":1,", "\"x\":1}]"},
                              {"{\"data\":{", "\"%zu\":[1],", "\"x\":[1]}}"}};
    fitd_run *run = test_run_open(1);
    table read;
    for (size_t columns = TABLE_MAX_COLUMNS; columns <= TABLE_MAX_COLUMNS + 1; columns++) {
        char *text = repeat(forms[_i][0], forms[_i][1], columns - 1, forms[_i][2]);
        fitd_status status = test_read_table(run, &(reading_case){.body = text}, &read);
        ck_assert_int_eq(status, columns == TABLE_MAX_COLUMNS ? FITD_OK : FITD_TOO_LARGE);
        free(text);
    }
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_row_keeps_its_place_and_its_line, 0, COUNT_OF(LAYOUTS));
    tcase_add_test(tests, a_late_ragged_row_is_located_past_empty_lines);
    tcase_add_test(tests, a_late_number_settles_the_mark_of_all_above_it);
    tcase_add_test(tests, a_table_far_below_empty_lines_keeps_its_delimiter);
    tcase_add_test(tests, long_columns_keep_their_rows_and_their_kinds);
    tcase_add_test(tests, a_late_key_is_a_column);
    tcase_add_test(tests, records_with_no_keys_in_common_are_refused);
    tcase_add_test(tests, a_wide_first_row_does_not_claim_memory_for_short_ones);
    tcase_add_loop_test(tests, width_has_a_limit, 0, 4);
}
