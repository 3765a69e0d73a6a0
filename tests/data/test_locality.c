/* Sorting rows so that neighbours lie together. */
#include <math.h>

#include "data/locality.h"
#include "support/mixtures.h"

enum { TOGETHER = 2 * TILE_ROWS, COLUMNS = 3 };

/* The rows lie on a line, in a random order, and each one's weight is its place on it. The last case has one value only. */
START_TEST(rows_on_a_line_fall_into_stretches_of_it_with_their_weights)
{
    size_t count = (size_t[]){5, TOGETHER + 1, 7 * TOGETHER - 30, 3 * TOGETHER}[_i];
    bool is_flat = _i == 3;
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_table(run, count, COLUMNS);
    double *places = fitd_alloc(run, count, sizeof *places);
    bool *seen = fitd_alloc_zero(run, count + 1, sizeof *seen), has_missing;
    for (size_t row = 0; row < count; row++) {
        places[row] = (double)(row * 7919 % count + 1);
        for (size_t j = 0; j < COLUMNS; j++)
            fitd_row(&data, row)[j] = is_flat ? 1 : places[row] * pow(-1000, (double)j);
    }
    weighted_table table = {.data = &data, .weights = places};
    column_summary summary[COLUMNS];
    tiles rows, sorted;
    assert_ok(run, summary_measure(run, &table, summary, &has_missing));
    assert_ok(run, tiles_build(run, &table, false, (size_t[]){0, 1, 2}, COLUMNS, &rows));
    assert_ok(run, locality_sort(run, &rows, summary, COLUMNS, TOGETHER, &sorted));
    ck_assert_uint_eq(sorted.count, count);
    for (size_t row = 0; row < count; row++) {
        double place = tiles_row_weight(&sorted, row), first = tiles_row_weight(&sorted, row / TOGETHER * TOGETHER);
        ck_assert(!seen[(size_t)place]);
        seen[(size_t)place] = true;
        ck_assert_double_eq(*tiles_row(&sorted, row), is_flat ? 1 : place);
        ck_assert(is_flat || fabs(place - first) < TOGETHER);
    }
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rows_on_a_line_fall_into_stretches_of_it_with_their_weights, 0, 4);
}
