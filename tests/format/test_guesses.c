/* The guesses that need a whole column, on random tables: counters, codes for missing cells, and rows of statistics.
 * Each is tested both ways, on tables that have the thing and on tables that do not. */
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>

#include "base/random.h"
#include "support/tables.h"
#include "table/cell.h"
#include "table/choose.h"

enum { MOST_ROWS = 300, MOST_COLUMNS = 6 };

typedef struct sheet {
    size_t rows, columns;
    int decimals, labels; /* none; s1, s2; runs of one word; or a new word for each row */
    double cells[MOST_COLUMNS][MOST_ROWS];
    char text[1 << 16], *end;
} sheet;

/* Normal, skewed, or mostly zero. */
static double draw(random_stream *stream, size_t shape, double scale)
{
    double normal = random_normal(stream);
    return scale * (shape == 0 ? 5 + normal : shape == 1 ? exp(normal) : fmax(normal - 0.5, 0));
}

static void fill(sheet *self, random_stream *stream, size_t shapes)
{
    for (size_t column = 0; column < self->columns; column++) {
        size_t shape = random_below(stream, shapes);
        double scale = pow(10, (double)random_below(stream, 3));
        for (size_t row = 0; row < self->rows; row++)
            self->cells[column][row] = draw(stream, shape, scale);
    }
}

static void print_rows(sheet *self)
{
    char *to = stpcpy(self->text, self->labels ? "name" : "");
    for (size_t column = 0; column < self->columns; column++)
        to += sprintf(to, "%sv%zu", column || self->labels ? ";" : "", column);
    for (size_t row = 0; row < self->rows; row++) {
        size_t word = self->labels == 2 ? row / 10 : row;
        *to++ = '\n';
        if (self->labels)
            to += self->labels == 1 ? sprintf(to, "s%zu", row)
                                    : sprintf(to, "q%c%c", 'a' + (int)word / 26, 'a' + (int)word % 26);
        for (size_t column = 0; column < self->columns; column++)
            to += sprintf(to, "%s%.*f", column || self->labels ? ";" : "", self->decimals, self->cells[column][row]);
    }
    self->end = to;
}

static fitd_status read_sheet(fitd_run *run, const sheet *self, const table_codes *codes, table *result)
{
    return test_read_table(run, &(reading_case){.body = self->text, .options = {.decimal_mark = '.', .codes = codes}},
                           result);
}

static sheet page;

START_TEST(ordinary_tables_are_left_alone)
{
    enum { TABLES = 4000 };
    size_t disturbed = 0;
    for (uint64_t seed = 0; seed < TABLES; seed++) {
        random_stream stream = random_open(seed, 0, 0);
        page.rows = 4 + random_below(&stream, seed % 8 ? 40 : MOST_ROWS - 4);
        page.columns = 1 + random_below(&stream, MOST_COLUMNS);
        page.decimals = (int)random_below(&stream, 4);
        page.labels = (int)random_below(&stream, 4);
        fill(&page, &stream, 3);
        print_rows(&page);
        fitd_run *run = test_run_open(1);
        table read;
        bool intact = read_sheet(run, &page, NULL, &read) == FITD_OK && read.rows == page.rows;
        for (size_t column = page.labels > 0; intact && column < read.columns; column++)
            intact = !read.about[column].doubt && read.about[column].role == TABLE_ROLE_INPUT;
        disturbed += !intact;
        test_run_close(run);
    }
    ck_assert_uint_le(disturbed, 1);
}
END_TEST

static double sum_of(const double *values, size_t stride, size_t count)
{
    return gsl_stats_mean(values, stride, count) * (double)count;
}

static double median_of(const double *values, size_t stride, size_t count)
{
    double copy[MOST_ROWS];
    return gsl_stats_median(memcpy(copy, values, count * sizeof *copy), stride, count);
}

typedef double (*statistic)(const double *values, size_t stride, size_t count);

static const statistic FOOTERS[][6] = {
    {gsl_stats_mean},
    {sum_of},
    {gsl_stats_min, gsl_stats_max},
    {gsl_stats_mean, gsl_stats_sd},
    {sum_of, gsl_stats_mean, gsl_stats_variance},
    {gsl_stats_min, gsl_stats_max, median_of, gsl_stats_mean, gsl_stats_sd},
};

/* The statistics are of the cells before they were rounded, as a spreadsheet's are. */
static void add_footer(sheet *self, const statistic *rows)
{
    for (int i = 0; rows[i]; i++) {
        self->end += self->labels ? sprintf(self->end, "\nWert %c", 'A' + i) : sprintf(self->end, "\n");
        for (size_t column = 0; column < self->columns; column++)
            self->end += sprintf(self->end, "%s%.*f", column || self->labels ? ";" : "", self->decimals,
                                 rows[i](self->cells[column], 1, self->rows));
    }
}

START_TEST(rows_of_statistics_are_found_by_their_arithmetic)
{
    enum { TABLES = 200 };
    size_t left_out = 0, asked = 0;
    for (uint64_t seed = 0; seed < TABLES; seed++) {
        random_stream stream = random_open(seed, 1, 0);
        page.rows = 12 + random_below(&stream, 200);
        page.columns = 2 + random_below(&stream, MOST_COLUMNS - 1);
        page.decimals = 2;
        page.labels = 1 + (int)random_below(&stream, 3);
        fill(&page, &stream, 2);
        print_rows(&page);
        add_footer(&page, FOOTERS[_i]);
        fitd_run *run = test_run_open(1);
        table read;
        left_out += read_sheet(run, &page, NULL, &read) == FITD_OK && read.rows == page.rows;
        asked += fitd_failed(run) && strcmp(fitd_error_of(run)->field, "skip_footer") == 0;
        test_run_close(run);
    }
    ck_assert_uint_ge(left_out, TABLES * 98 / 100);
    ck_assert_uint_eq(left_out + asked, TABLES);
}
END_TEST

START_TEST(statistics_without_labels_or_among_others_are_asked_about)
{
    random_stream stream = random_open(1, 2, 0);
    page = (sheet){.rows = 50, .columns = 3, .decimals = 3, .labels = _i};
    fill(&page, &stream, 2);
    print_rows(&page);
    add_footer(&page, (statistic[]){gsl_stats_mean, _i ? gsl_stats_skew : gsl_stats_sd, NULL});
    fitd_run *run = test_run_open(1);
    table read;
    ck_assert_int_eq(read_sheet(run, &page, NULL, &read), FITD_UNUSABLE);
    ck_assert_ptr_nonnull(strstr(fitd_error_of(run)->detail, "set skip_footer=2 "));
    test_run_close(run);
}
END_TEST

/* `count` cells of a column from 20 to 80, or from 0 to 60,000, are `value`. */
static const struct {
    double value, scale;
    size_t count;
    bool asked;
} EXTREMES[] = {
    {-999, 1, 2, true},     {-200, 1, 3, true},   {9999, 1, 3, true},   {999.9, 1, 40, true}, {-999.25, 1, 2, true},
    {-9999, 1000, 2, true}, {-32768, 1, 2, true}, {65535, 1, 2, true},  {1e20, 1, 2, true},   {-999, 1, 1, false},
    {0, 1000, 60, false},   {99, 1, 5, false},    {1000, 1, 30, false}, {-1, 1, 30, false},   {-200, 1000, 3, true},
    {8888, 1, 2, true},     {77, 1, 4, false},
};

START_TEST(a_repeated_code_is_asked_about_and_a_point_mass_is_not)
{
    random_stream stream = random_open(1, 3, 0);
    page = (sheet){.rows = 100, .columns = 3, .decimals = 2};
    fill(&page, &stream, 1);
    for (size_t row = 0; row < page.rows; row++)
        page.cells[1][row] = row >= 7 && row < 7 + EXTREMES[_i].count
                                 ? EXTREMES[_i].value
                                 : EXTREMES[_i].scale * (double)(20 + random_below(&stream, 61));
    print_rows(&page);
    fitd_run *run = test_run_open(1);
    table read;
    assert_ok(run, read_sheet(run, &page, NULL, &read));
    ck_assert((read.about[1].doubt != NULL) == EXTREMES[_i].asked && !read.about[0].doubt && !read.about[2].doubt);
    ck_assert_uint_eq(read.about[1].doubt_row, EXTREMES[_i].asked ? 7 : 0);

    assert_ok(run, read_sheet(run, &page, &(table_codes){0}, &read));
    ck_assert(!read.about[1].doubt && table_cell(&read, 7, 1) == EXTREMES[_i].value && fitd_warning_count(run) == 0);
    assert_ok(run, read_sheet(run, &page, &(table_codes){1, &(span){"x", 1}, {NAN}}, &read));
    ck_assert(!read.about[1].doubt && fitd_warning_count(run) == EXTREMES[_i].asked);
    test_run_close(run);
}
END_TEST

START_TEST(codes_do_not_hide_each_other_and_may_repeat_across_columns)
{
    random_stream stream = random_open(1, 4, 0);
    page = (sheet){.rows = 30, .columns = 4, .decimals = 1};
    for (size_t i = 0; i < page.rows * page.columns; i++)
        page.cells[i % 4][i / 4] = draw(&stream, 0, 1);
    page.cells[0][1] = page.cells[0][2] = page.cells[1][5] = page.cells[3][9] = -999;
    page.cells[0][3] = page.cells[0][4] = 999;
    print_rows(&page);
    fitd_run *run = test_run_open(1);
    table read;
    assert_ok(run, read_sheet(run, &page, NULL, &read));
    ck_assert(read.about[0].doubt && read.about[1].doubt && !read.about[2].doubt && read.about[3].doubt);
    test_run_close(run);
}
END_TEST

/* Row i holds first + (i × step) mod modulus. */
static const struct {
    size_t rows, column, first, step, modulus;
    bool counter;
} COUNTS[] = {
    {10, 0, 1, 1, 999, true},     {10, 1, 0, 1, 999, true},     {200, 0, 1, 77, 200, true},
    {200, 0, 4, 3, 999, true},    {200, 0, 1001, 1, 999, true}, {9, 0, 1, 1, 999, false},
    {70, 0, 1950, 1, 999, false}, {200, 0, 1, 1, 12, false},    {82, 0, 9172, 300, 99999, false},
    {200, 1, 1, 77, 200, false},
};

START_TEST(a_counter_is_known_by_its_values_and_left_out_of_a_mixture_alone)
{
    random_stream stream = random_open(1, 5, 0);
    page = (sheet){.rows = COUNTS[_i].rows, .columns = 2, .decimals = 1};
    fill(&page, &stream, 1);
    for (size_t row = 0; row < page.rows; row++)
        page.cells[COUNTS[_i].column][row] = (double)(COUNTS[_i].first + row * COUNTS[_i].step % COUNTS[_i].modulus);
    print_rows(&page);
    fitd_run *run = test_run_open(1);
    table read;
    table_selection chosen;
    assert_ok(run, read_sheet(run, &page, NULL, &read));
    assert_ok(run, table_choose(run, &read, &(table_choice){0}, &chosen));
    ck_assert_uint_eq(chosen.count, 2 - COUNTS[_i].counter);
    assert_ok(run, table_choose(run, &read, &(table_choice){.rules = TABLE_COUNTERS}, &chosen));
    ck_assert_uint_eq(chosen.count, 2);
    assert_ok(run,
              table_choose(run, &read,
                           &(table_choice){.claimed = (size_t[]){1 - COUNTS[_i].column}, .claimed_count = 1}, &chosen));
    for (size_t wanted = 2 - COUNTS[_i].counter; wanted <= 2; wanted++)
        assert_ok(run, table_match(run, &read, &(table_choice){0}, NULL, NULL, wanted, &chosen));
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ordinary_tables_are_left_alone);
    tcase_add_loop_test(tests, rows_of_statistics_are_found_by_their_arithmetic, 0, COUNT_OF(FOOTERS));
    tcase_add_loop_test(tests, statistics_without_labels_or_among_others_are_asked_about, 0, 2);
    tcase_add_loop_test(tests, a_repeated_code_is_asked_about_and_a_point_mass_is_not, 0, COUNT_OF(EXTREMES));
    tcase_add_test(tests, codes_do_not_hide_each_other_and_may_repeat_across_columns);
    tcase_add_loop_test(tests, a_counter_is_known_by_its_values_and_left_out_of_a_mixture_alone, 0, COUNT_OF(COUNTS));
}
