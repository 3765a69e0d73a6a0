/* The rows as cross-validation sees them: shuffled, and dealt to folds. */
#ifndef RVM_SELECT_OBSERVATIONS_H
#define RVM_SELECT_OBSERVATIONS_H

#include "base/run.h"
#include "fitd/rvm.h"

/* An observation is a distinct row with a distinct target, and the weight of all its copies. */
typedef struct rvm_observations {
    fitd_table table;
    double *target;  /* regression */
    int32_t *labels; /* or classification */
    size_t classes;
    double *weights;
    uint8_t *fold;

    /* Whether repeated rows are taken as independent. If so, a weight is a count, and each fold gets some of it. If
     * not, they may be copies, and rows with the same inputs form a cluster that is held out together. */
    bool independent;
    size_t clusters;
    size_t *starts;      /* clusters + 1: each one's first observation */
    double weight_scale; /* the weights are the user's times this */
} rvm_observations;

/* The data and options have been checked, and a row without a target has no weight. */
fitd_status observations_make(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                              rvm_observations *self);

/* Room for `rows` observations like those of `model`. It has none yet. */
fitd_status observations_open(fitd_run *run, const rvm_observations *model, size_t rows, rvm_observations *self);

/* `value` is a target or a label. */
void observations_append(rvm_observations *self, const double *row, double value, double weight, size_t fold);

static inline double observations_value(const rvm_observations *self, size_t i)
{
    return self->labels ? self->labels[i] : self->target[i];
}

/* A random sample, but for the classes' shares among the first few hundred. */
static inline rvm_observations observations_sample(const rvm_observations *self, size_t clusters)
{
    rvm_observations sample = *self;
    sample.clusters = clusters < self->clusters ? clusters : self->clusters;
    sample.table.rows = self->starts[sample.clusters];
    return sample;
}

#endif
