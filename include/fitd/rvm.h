/* Relevance vector machines: sparse Bayesian regression and classification. docs/rvm-mathematics.md has the method. */
#ifndef FITD_RVM_H
#define FITD_RVM_H

#include "fitd/run.h"
#include "fitd/table.h"

enum {
    FITD_RVM_MAX_COLUMNS = 20000,
    FITD_RVM_MAX_CLASSES = 128,
    /* The most basis functions that are factorised together, which no cancel can stop and takes under a second. So it
     * is the most distinct rows for FITD_REESTIMATE, and the most vectors of a model. */
    FITD_RVM_MAX_BASIS = 2000,
    FITD_RVM_MAX_ADDED = 1000, /* where the sequential solver stops adding vectors; lower with over 13 classes */
    FITD_RVM_MAX_LANDMARKS = 256,
    FITD_RVM_MAX_ITERATIONS = 10000000,
};

typedef enum fitd_rvm_kernel {
    FITD_RBF,    /* exp(−Σ γⱼ (xⱼ − zⱼ)²) about each vector z */
    FITD_LINEAR, /* each "vector" is one column */
} fitd_rvm_kernel;

/* Balls that hold every training row between them. Outside them the predictive variance grows by up to target_sd². */
typedef struct fitd_rvm_landmarks {
    size_t count;   /* 0: nothing is added */
    double *points; /* count × columns: the balls' centres */
    double radius;  /* as √(Σ γⱼ (xⱼ − zⱼ)²) */
    double target_sd;
} fitd_rvm_landmarks;

typedef struct fitd_rvm {
    fitd_rvm_kernel kernel;
    size_t columns;
    size_t classes;  /* 0 for regression */
    size_t count;    /* of vectors; may be 0 */
    double *gamma;   /* FITD_RBF: one for each column */
    double *vectors; /* FITD_RBF: count × columns */
    size_t *picked;  /* FITD_LINEAR: each vector's column */
    double *weights; /* count × outputs */
    double *bias;    /* outputs */

    /* Regression alone. */
    double noise_sd;
    /* (count + 1)², lower triangular: F, where FᵀF is the posterior covariance of the bias and then the weights. */
    double *covariance_factor;
    fitd_rvm_landmarks landmarks;
} fitd_rvm;

/* The weights that a vector has: one for a mean or for the log-odds of the second of two classes, else one a class. */
static inline size_t fitd_rvm_outputs(size_t classes)
{
    return classes > 2 ? classes : 1;
}

/* Fitting */

typedef enum fitd_rvm_solver { FITD_SEQUENTIAL, FITD_REESTIMATE } fitd_rvm_solver;

typedef enum fitd_rvm_width {
    FITD_WIDTH_AUTO,       /* one width on standardised columns, by held-out error */
    FITD_WIDTH_PER_COLUMN, /* one learnt for each column */
    FITD_WIDTH_GIVEN,
} fitd_rvm_width;

typedef struct fitd_rvm_options {
    const double *target;  /* regression: a number for each row, NaN where it is missing */
    const int32_t *labels; /* classification: a class from 0 for each row, −1 where it is missing */
    size_t classes;        /* how many classes `labels` has */
    fitd_rvm_kernel kernel;
    fitd_rvm_width width;
    const double *gamma; /* FITD_WIDTH_GIVEN: one for all columns, or one for each */
    size_t gamma_length;
    double noise_sd; /* 0: estimated */
    fitd_rvm_solver solver;
    uint64_t seed;
    size_t max_iterations;
    double tolerance;          /* the log evidence still to gain */
    const double *row_weights; /* NULL, or for each row a finite number that is not negative */
} fitd_rvm_options;

fitd_rvm_options fitd_rvm_defaults(void);

typedef struct fitd_rvm_result {
    fitd_rvm model;
    size_t *relevance_vectors; /* ascending: each vector's row, or its column for FITD_LINEAR */
    double *alphas;            /* each vector's prior precision */
    size_t iterations;
    bool converged;
    double log_evidence;
    double *history; /* iterations + 1 log evidences, the last of them log_evidence */
} fitd_rvm_result;

/* About how many bytes fitd_rvm_fit will need beside the data, for fitd_reserve. A model of many hundred vectors needs
 * more, which is charged when it is taken. */
size_t fitd_rvm_fit_memory(const fitd_table *data, const fitd_rvm_options *options);

/* Checks the data and how the options go together, and fits. The result's arrays belong to `run`. */
fitd_status fitd_rvm_fit(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                         fitd_rvm_result *result);

/* Using a model
 *
 * Rows are predicted a range at a time, on the calling thread, so that a caller can turn each range into its own
 * output in parallel. A row's result does not depend on the range, but for the last bits of its sd. */

typedef struct fitd_rvm_predictor fitd_rvm_predictor;

/* Checks the model's counts and numbers. Errors name "model". The predictor belongs to `run`, refers to the model's
 * arrays, and may be used by many threads at once. */
fitd_status fitd_rvm_prepare(fitd_run *run, const fitd_rvm *model, const fitd_rvm_predictor **predictor);

/* Where results go, from the range's first row on. Any may be NULL, and those of the other task are left alone. */
typedef struct fitd_rvm_predictions {
    double *mean, *sd;
    bool textbook_sd; /* leaves out the term that grows away from the training rows */
    int32_t *labels;
    double *probabilities; /* rows × classes */
} fitd_rvm_predictions;

/* Predicts rows `begin` to `end` − 1. Fails, naming the row, if a cell is missing or a result is not finite. */
fitd_status fitd_rvm_predict(fitd_run *run, const fitd_rvm_predictor *predictor, const fitd_table *data, size_t begin,
                             size_t end, const fitd_rvm_predictions *predictions);

#endif
