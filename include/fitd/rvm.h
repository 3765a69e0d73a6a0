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
    FITD_RVM_MAX_DEGREE = 10,
    FITD_RVM_MAX_ITERATIONS = 10000000,
};

/* With D = Σ γⱼ (xⱼ − zⱼ)² about a vector z. In a column with levels, xⱼ − zⱼ is 0 if they are equal, and else 1. */
typedef enum fitd_rvm_kernel {
    FITD_RBF,         /* exp(−D) */
    FITD_LINEAR,      /* each "vector" is one column, or one level of it */
    FITD_MATERN,      /* (1 + s + s² / 3) exp(−s), where s = √(10 D): smoothness 5/2 */
    FITD_POLYNOMIAL,  /* (1 + Σ γⱼ xⱼ zⱼ) to the power `degree` */
    FITD_KERNEL_AUTO, /* for a fit alone: FITD_RBF, or FITD_MATERN where that predicts numbers clearly better */
} fitd_rvm_kernel;

/* How a row becomes the kernel's features: its columns, filled in and perhaps logged, and then a flag for each of some
 * columns, which is 1 where the cell was missing. All is 0 for the textbook's machine, whose features are its
 * columns. */
typedef struct fitd_rvm_encoding {
    const size_t *levels; /* as in a table */
    double *fills;        /* for each column, what stands in for a missing cell */
    double *log_floors;   /* 0, or a c such that x becomes log(x / c) from c up, and x / c − 1 below */
    size_t flag_count;
    size_t *flagged; /* ascending: each flag's column */
} fitd_rvm_encoding;

/* Balls that hold every training row between them. A row's novelty grows with its distance from them. */
typedef struct fitd_rvm_landmarks {
    size_t count;   /* may be 0 in the textbook's machine */
    double *points; /* count × columns: the balls' centres, with missing cells filled in */
    double radius;  /* as √D */
    double *gamma;  /* for each column, the γ of that D; NULL for the kernel's own */
    double *shares; /* of the training rows, that lie nearest to each; NULL in the textbook's machine */
} fitd_rvm_landmarks;

/* How scores become predictions. The textbook's machine uses only noise_sd and target_sd. */
typedef struct fitd_rvm_response {
    /* Regression. */
    bool log_target; /* the scores and noise_sd are of the target's logarithm */
    double noise_sd;
    double target_mean, target_sd;
    /* The noise at a score that lies z of the target's sds above its mean is about noise_sd × (1 + noise_slope × z). */
    double noise_slope;
    /* Classification: (1 − smoothing) × softmax(scores / temperature) + smoothing × class_shares. */
    double temperature, smoothing;
    double *class_shares;
} fitd_rvm_response;

typedef struct fitd_rvm {
    fitd_rvm_kernel kernel;
    size_t degree; /* FITD_POLYNOMIAL */
    size_t columns;
    size_t classes; /* 0 for regression */
    fitd_rvm_encoding encoding;

    size_t count;    /* of vectors; may be 0 */
    double *gamma;   /* for each feature; NULL for FITD_LINEAR */
    double *vectors; /* count × columns, with missing cells filled in; NULL for FITD_LINEAR */
    double *flags;   /* count × flag_count: each vector's; likewise */
    size_t *picked;  /* FITD_LINEAR: each vector's column */
    /* FITD_LINEAR: each vector's level, 0 for a quantity, or −1 for the column's flag. NULL in the textbook's
     * machine. */
    double *picked_levels;
    double *weights; /* count × outputs */
    double *bias;    /* outputs */
    /* Regression: (count + 1)², lower triangular: F, where FᵀF is the posterior covariance of the bias and weights. */
    double *covariance_factor;

    fitd_rvm_landmarks landmarks;
    fitd_rvm_response response;
    const char *check; /* NULL, or what fitd_rvm_prepare needs to notice that the numbers have been rounded */
} fitd_rvm;

static inline bool fitd_rvm_is_automatic(const fitd_rvm *model)
{
    return model->encoding.fills != NULL;
}

static inline size_t fitd_rvm_features(const fitd_rvm *model)
{
    return model->columns + model->encoding.flag_count;
}

/* The weights that a vector has: one for a mean or for the log-odds of the second of two classes, else one a class. */
static inline size_t fitd_rvm_outputs(size_t classes)
{
    return classes > 2 ? classes : 1;
}

/* Fitting */

typedef enum fitd_rvm_solver { FITD_SEQUENTIAL, FITD_REESTIMATE } fitd_rvm_solver;

typedef enum fitd_rvm_width {
    FITD_WIDTH_AUTO,       /* one width on standardised columns, or one for each if that is clearly better */
    FITD_WIDTH_PER_COLUMN, /* one learnt for each column, unless that is clearly worse */
    FITD_WIDTH_GIVEN,
} fitd_rvm_width;

typedef struct fitd_rvm_options {
    const double *target;  /* regression: a number for each row, NaN where it is missing */
    const int32_t *labels; /* classification: a class from 0 for each row, −1 where it is missing */
    size_t classes;        /* how many classes `labels` has */
    fitd_rvm_kernel kernel;
    size_t degree;
    fitd_rvm_width width;
    const double *gamma; /* FITD_WIDTH_GIVEN: one for all columns, or one for each */
    size_t gamma_length;
    double noise_sd; /* 0: estimated */
    fitd_rvm_solver solver;
    uint64_t seed;
    size_t max_iterations;
    double tolerance;          /* the log evidence still to gain */
    const double *row_weights; /* NULL, or for each row a finite number that is not negative */

    /* For an automatic fit alone. */
    const fitd_transform *transforms; /* for each column; NULL leaves all to the fit */
    fitd_transform target_transform;
    bool validate;
} fitd_rvm_options;

fitd_rvm_options fitd_rvm_defaults(void);

/* Whether the options ask for the textbook's machine, on numeric columns as they are. Any other fit is automatic: it
 * takes levels and missing cells, and chooses its scales and calibrates its predictions on held-out rows. */
static inline bool fitd_rvm_is_textbook(const fitd_rvm_options *options)
{
    return options->width == FITD_WIDTH_GIVEN || options->solver == FITD_REESTIMATE;
}

/* How the model predicts rows that were held out. A baseline is the training rows' mean, or their classes' shares. */
typedef struct fitd_rvm_validation {
    double rows; /* the weight that was held out; 0 if there is no validation */
    double rmse, baseline_rmse, r2, coverage;
    double accuracy, baseline_accuracy, log_loss, baseline_log_loss;
    double *confusion; /* classes²: a row for each true class, and a column for each predicted one */
} fitd_rvm_validation;

typedef struct fitd_rvm_result {
    fitd_rvm model;
    size_t *relevance_vectors; /* ascending: each vector's row, or its column for FITD_LINEAR */
    double *alphas;            /* each vector's prior precision */
    size_t iterations;
    bool converged;
    double log_evidence;
    double *history; /* iterations + 1 log evidences, the last of them log_evidence */
    fitd_rvm_validation validation;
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

/* Checks the model's counts, numbers and `check`. Errors name "model". The predictor belongs to `run`, refers to the
 * model's arrays, and may be used by many threads at once. */
fitd_status fitd_rvm_prepare(fitd_run *run, const fitd_rvm *model, const fitd_rvm_predictor **predictor);

/* Where results go, from the range's first row on. Any may be NULL, and those of the other task are left alone. */
typedef struct fitd_rvm_predictions {
    double *mean, *sd;
    bool textbook_sd; /* leaves out the term that grows away from the training rows */
    double *lower, *upper;
    double level;    /* the probability between them */
    double *novelty; /* from 0 to 1; 0 if the model has no landmarks */
    int32_t *labels;
    double *probabilities; /* rows × classes */
} fitd_rvm_predictions;

/* Predicts rows `begin` to `end` − 1. Fails, naming the row, if a result is not finite, or the textbook's machine meets
 * a missing cell. */
fitd_status fitd_rvm_predict(fitd_run *run, const fitd_rvm_predictor *predictor, const fitd_table *data, size_t begin,
                             size_t end, const fitd_rvm_predictions *predictions);

#endif
