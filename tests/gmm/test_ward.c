/* Ward's merging, against a search of all pairs at every step. */
#include <math.h>

#include "base/random.h"
#include "gmm/starts/ward.h"
#include "support/suite.h"

enum { POINTS = 30, COLUMNS = 2 };

typedef struct cloud {
    double points[POINTS][COLUMNS], weights[POINTS];
} cloud;

/* A point that is gone has no weight. */
static void merge_the_cheapest_pair(cloud *self)
{
    size_t a = 0, b = 0;
    double least = INFINITY, *w = self->weights;
    for (size_t i = 0; i < POINTS; i++) {
        for (size_t j = 0; j < i; j++) {
            double gap = hypot(self->points[i][0] - self->points[j][0], self->points[i][1] - self->points[j][1]);
            if (w[i] > 0 && w[j] > 0 && gap * gap / (1 / w[i] + 1 / w[j]) < least) {
                least = gap * gap / (1 / w[i] + 1 / w[j]);
                a = i;
                b = j;
            }
        }
    }
    for (size_t j = 0; j < COLUMNS; j++)
        self->points[a][j] = (w[a] * self->points[a][j] + w[b] * self->points[b][j]) / (w[a] + w[b]);
    w[a] += w[b];
    w[b] = 0;
}

/* The first two points have no weight, as the centres of empty parts have none. */
START_TEST(the_cheapest_pair_is_merged_each_time)
{
    size_t wanted = (size_t)_i + 1, found = 0;
    random_stream stream = random_open((uint64_t)_i, 0, 0);
    cloud ours;
    for (size_t i = 0; i < POINTS; i++) {
        ours.weights[i] = i < 2 ? 0 : exp(random_normal(&stream));
        for (size_t j = 0; j < COLUMNS; j++)
            ours.points[i][j] = random_normal(&stream);
    }
    cloud plain = ours;
    for (size_t left = POINTS - 2; left > wanted; left--)
        merge_the_cheapest_pair(&plain);
    fitd_run *run = test_run_open(1);
    ck_assert_int_eq(ward_merge(run, (double *)ours.points, ours.weights, POINTS, COLUMNS, wanted), FITD_OK);
    for (size_t i = 0; i < POINTS; i++)
        for (size_t k = 0; k < wanted; k++)
            found += fabs(ours.weights[k] - plain.weights[i]) + fabs(ours.points[k][0] - plain.points[i][0]) +
                         fabs(ours.points[k][1] - plain.points[i][1]) <
                     1e-12;
    ck_assert_uint_eq(found, wanted);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_cheapest_pair_is_merged_each_time, 0, 12);
}
