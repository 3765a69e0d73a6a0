/* Seeded problems for relevance vector machines, and short ways to fit and score them. All memory belongs to the
 * run. */
#ifndef SUPPORT_MACHINES_H
#define SUPPORT_MACHINES_H

#include "base/run.h"
#include "fitd/rvm.h"
#include "support/suite.h"

typedef struct test_problem {
    fitd_table data;
    double *target, *truth; /* regression: with and without noise */
    int32_t *labels;
    fitd_rvm_options options; /* the defaults, with the target or the labels */
} test_problem;

/* Inputs that are uniform between −1 and 1, and a function of them with normal noise. */
test_problem problem_of_function(fitd_run *run, size_t rows, size_t columns, double (*function)(const double *row),
                                 double noise_sd, uint64_t seed);

/* Two inputs. Row i is of class i mod `classes`, and normal with unit variance about that class's point on a circle.
 * Neighbouring points are `gap` apart. */
test_problem problem_of_classes(fitd_run *run, size_t rows, size_t classes, double gap, uint64_t seed);

/* sin(10 x) / 10 x of the first input: Tipping's sinc, for which his width is a γ of 11.1. */
double problem_sinc(const double *row);

void problem_set_gamma(fitd_run *run, test_problem *problem, double gamma);

/* Each fails the test unless the library succeeds. */
fitd_rvm_result problem_fit(fitd_run *run, const test_problem *problem);
fitd_rvm_predictions problem_predict(fitd_run *run, const fitd_rvm *model, const fitd_table *data, bool textbook_sd);

bool problem_warned(const fitd_run *run, const char *code);

/* The root mean square distance from the truth, or the share of wrong labels. */
double problem_error(fitd_run *run, const fitd_rvm *model, const test_problem *problem);

#endif
