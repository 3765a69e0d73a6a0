/* A model's scores on rows, with their variance and novelty: all of a prediction that comes before its response. */
#ifndef RVM_MODEL_PREDICTOR_H
#define RVM_MODEL_PREDICTOR_H

#include "rvm/basis/basis.h"

struct fitd_rvm_predictor {
    fitd_rvm model;
    rvm_basis basis;
    double *weights;      /* for each output, a line like the basis's */
    fitd_table landmarks; /* encoded */
    radial_centres laid_out;
};

/* For a range of rows. The variances and the novelty may be NULL. */
typedef struct rvm_scores {
    double *values;    /* rows × outputs */
    double *variances; /* regression: from the weights and from missing cells, and not from the noise */
    double *novelty;
} rvm_scores;

static inline rvm_scores scores_from(rvm_scores scores, size_t row, size_t outputs)
{
    return (rvm_scores){scores.values + row * outputs, scores.variances ? scores.variances + row : NULL,
                        scores.novelty ? scores.novelty + row : NULL};
}

/* The model's numbers are taken on trust. */
fitd_status predictor_open(fitd_run *run, const fitd_rvm *model, fitd_rvm_predictor *self);

fitd_status predictor_score(fitd_run *run, const fitd_rvm_predictor *self, const fitd_table *data, size_t begin,
                            size_t end, rvm_scores scores);

/* Whether novelty draws the model's predictions to the target's mean, or the classes' shares. */
static inline bool returns_to_baseline(const fitd_rvm *model)
{
    return fitd_rvm_is_automatic(model) && RVM_KERNELS[model->kernel].is_local;
}

#endif
