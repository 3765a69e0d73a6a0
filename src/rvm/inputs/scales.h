/* An encoding and standard widths for a table, from its inputs alone. */
#ifndef RVM_INPUTS_SCALES_H
#define RVM_INPUTS_SCALES_H

#include "base/run.h"
#include "fitd/rvm.h"

/* γ, α and the variances are squares of a spread or of its inverse, times a factor of up to about 10²⁰. */
#define LEAST_SPREAD (1 / FITD_MAX_MAGNITUDE)

typedef struct rvm_scales {
    fitd_rvm_encoding encoding;
    /* For each feature, a γ that gives all the same say, and the kernel a value near 1 / e between two rows. It is 0
     * for a constant one. */
    double *gamma;
    size_t varying; /* features */
} rvm_scales;

/* `plain` logs the columns that the options say to, and `logged` the skewed ones too. If that is no more, its gamma is
 * NULL. The table's rows are in a random order. Warns of constant columns, and fails on those that cannot be used. */
fitd_status scales_find(fitd_run *run, const fitd_table *table, const fitd_rvm_options *options, rvm_scales *plain,
                        rvm_scales *logged);

/* Warns of a column whose sd is 0, calling it `what`, and fails on one whose sd is too small to compute with. */
fitd_status scales_check_spread(fitd_run *run, size_t column, double sd, const char *what);

#endif
