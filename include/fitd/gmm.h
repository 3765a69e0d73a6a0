/* Mixtures: fitting by EM, scoring rows, and drawing samples. docs/mixture-mathematics.md has the method. */
#ifndef FITD_GMM_H
#define FITD_GMM_H

#include "fitd/run.h"
#include "fitd/table.h"

enum {
    FITD_GMM_MAX_COMPONENTS = 4096,
    FITD_GMM_MAX_SEARCHED = 32,       /* where a maximum-likelihood search with no given counts ends */
    FITD_GMM_MAX_FULL_COLUMNS = 1024, /* one factorisation of this size, which no cancel can stop, is still short */
    FITD_GMM_MAX_STARTS = 10000,
    FITD_GMM_MAX_REPLICATES = 10000,
    FITD_GMM_MAX_ITERATIONS = 10000000,
};

/* Celeux and Govaert's codes: volume, shape and orientation are each Equal, Variable or the Identity. */
typedef enum fitd_gmm_structure {
    FITD_EII,
    FITD_VII, /* "spherical" */
    FITD_EEI,
    FITD_VEI,
    FITD_EVI,
    FITD_VVI, /* "diag" */
    FITD_EEE, /* "tied", and E for one column */
    FITD_VEE,
    FITD_EVE,
    FITD_VVE,
    FITD_EEV,
    FITD_VEV,
    FITD_EVV,
    FITD_VVV, /* "full", and V for one column */
    FITD_GMM_STRUCTURES
} fitd_gmm_structure;

/* The three letters; and the plain name where there is one, else the three letters. */
const char *fitd_gmm_structure_code(fitd_gmm_structure structure);
const char *fitd_gmm_structure_name(fitd_gmm_structure structure);

static inline bool fitd_gmm_axis_aligned(fitd_gmm_structure structure)
{
    return structure <= FITD_VVI;
}

/* How a model sees one column of a table. */
typedef struct fitd_gmm_column {
    bool continuous; /* it has a place in the means and covariances */
    bool logged;     /* which are then of its logarithm */
    /* A column that is not continuous has this many levels. A continuous one has this many point masses: values with a
     * probability of their own. */
    size_t count;
    /* The point masses, ascending. For levels, the numbers that they stand for in a table that has no levels there;
     * NULL if it must have. */
    const double *values;
} fitd_gmm_column;

/* A wide table's continuous columns, standardised, as a few principal axes and a rest that is the same noise in every
 * component. A model's means and covariances are then of the coordinates along the axes. */
typedef struct fitd_gmm_projection {
    size_t columns; /* 0 for none */
    double *centres, *scales;
    double *axes; /* orthonormal; the model's columns × these columns */
    double residual_variance;
} fitd_gmm_projection;

/* What the automatic method pulls the covariances toward. */
typedef enum fitd_gmm_pooling { FITD_UNPOOLED, FITD_TOWARD_DIAGONAL, FITD_TOWARD_FULL } fitd_gmm_pooling;

/* Weights, times a Gaussian or Student's t over the continuous columns, times independent categories. With all members
 * after `covariances` zero, it is a plain Gaussian mixture. */
typedef struct fitd_gmm {
    fitd_gmm_structure structure;
    size_t components;
    size_t columns;      /* the continuous ones, or the axes of a projection */
    double *weights;     /* components */
    double *means;       /* components × columns */
    double *covariances; /* variances, components × columns, if axis-aligned; else components × columns × columns */

    fitd_gmm_pooling pooling; /* the prior that it was estimated under */
    bool heavy_tails;
    double *degrees_of_freedom; /* with heavy tails: one for all components. The covariances are then scale matrices */

    /* fitd_gmm_lay_out sets these four and `columns`. A column with point masses is a category too, whose last level
     * stands for any other value. */
    size_t table_columns;
    const fitd_gmm_column *about; /* for each of the table's columns; NULL if all are continuous and as they are */
    size_t categories;
    const size_t *first_levels; /* where each category's levels begin among all levels, and then their count */
    double *probabilities;      /* components × levels */

    fitd_gmm_projection projection; /* needs `about` */

    /* What it was estimated from, which only tail probabilities use. */
    double rows;       /* 0 for a model that is known exactly */
    double prior_rows; /* what each covariance has borrowed from the others, in rows */
} fitd_gmm;

/* Gives a model these columns, to which it then refers. */
fitd_status fitd_gmm_lay_out(fitd_run *run, const fitd_gmm_column *about, size_t count, fitd_gmm *model);

static inline size_t fitd_gmm_table_columns(const fitd_gmm *model)
{
    return model->about ? model->table_columns : model->columns;
}

static inline size_t fitd_gmm_levels(const fitd_gmm *model)
{
    return model->categories ? model->first_levels[model->categories] : 0;
}

/* The doubles in one component's covariance. */
static inline size_t fitd_gmm_covariance_size(const fitd_gmm *model)
{
    return fitd_gmm_axis_aligned(model->structure) ? model->columns : model->columns * model->columns;
}

/* Fitting */

typedef enum fitd_gmm_criterion { FITD_BIC, FITD_AIC, FITD_ICL, FITD_GMM_CRITERIA } fitd_gmm_criterion;

typedef enum fitd_gmm_method {
    FITD_AUTOMATIC, /* ignores `structures`, `criterion`, `init`, `accelerate`, `regularization` and `unbiased` */
    FITD_MAXIMUM_LIKELIHOOD,
} fitd_gmm_method;

/* With maximum likelihood, FITD_TAILS_AUTO and FITD_TRANSFORM_AUTO leave the choice to an automatic fit. */
typedef enum fitd_gmm_tails { FITD_TAILS_AUTO, FITD_TAILS_NORMAL, FITD_TAILS_HEAVY } fitd_gmm_tails;

typedef struct fitd_gmm_options {
    fitd_gmm_method method;
    fitd_gmm_tails tails;
    const fitd_transform *transforms; /* one for each column; NULL for the method's default */

    const size_t *counts; /* the component counts to try, in any order */
    size_t count_length;  /* 0: the count of `init` or of the classes if there is one, else a search from 1 upward */
    unsigned structures;  /* a set: 1u << FITD_VVV. With one column, those that coincide are tried once */
    fitd_gmm_criterion criterion;
    /* One run from exactly here. Its weights and covariances may be NULL, and its structure tells only how the
     * covariances are laid out. */
    const fitd_gmm *init;
    size_t starts; /* 0: the library's choice */
    uint64_t seed;
    size_t max_iterations;
    double tolerance;
    bool stops_at_noise; /* a long run on a large table may stop sooner, once it gains far less than its noise */
    bool accelerate;
    double regularization;
    bool unbiased;
    bool trace;
    bool candidate_models;
    size_t replicates;         /* of each bootstrap; 0 for none. Not for rows that lie in parts */
    const double *row_weights; /* NULL, or for each row a finite number that is not negative */

    bool weights_are_scaled;     /* their sum is meant as the number of rows, whatever they look like */
    const int32_t *known_labels; /* NULL, or for each row a class from 0, or −1 where it is unknown */
    size_t classes;              /* how many classes known_labels has */

    const struct fitd_gmm_parts *parts; /* NULL, unless the rows lie elsewhere; see gmm_parts.h */
} fitd_gmm_options;

fitd_gmm_options fitd_gmm_defaults(fitd_gmm_method method);

/* The fewest components that a fit with these options can have. */
size_t fitd_gmm_fewest_components(const fitd_gmm_options *options);

typedef struct fitd_gmm_candidate {
    size_t components;
    fitd_gmm_structure structure;
    fitd_gmm_pooling pooling;
    const char *failure; /* NULL, or a static sentence on why there is no fit; then the rest is unset */
    double score;        /* by which candidates are ranked: lower is better */
    bool refined;        /* it was given more than a survey's few starts */
    bool doubtful;       /* a component is a spike on a few rows or on tied ones, or has no row */
    bool converged;
    size_t free_parameters;
    double log_likelihood;
    double criteria[FITD_GMM_CRITERIA];
    /* 1 if every row is surely of one component, and 0 if all are equally likely. On a large table it is estimated from
     * the search's sample, except for the chosen fit. */
    double entropy;
    double smallest_share;
    fitd_gmm model; /* in a result, without arrays unless options.candidate_models was set */
} fitd_gmm_candidate;

/* The fit again, on resamples of the rows. Replicates in which a component vanished or collapsed are left out. */
typedef struct fitd_gmm_resampled {
    size_t count;
    fitd_gmm *models;  /* with their components in the order of the fit's */
    double *stability; /* each component's mean Jaccard overlap with its match in a fresh search */
} fitd_gmm_resampled;

/* The likelihood-ratio test against one component fewer, by tables drawn from that model. */
typedef struct fitd_gmm_count_test {
    const char *obstacle; /* NULL, or a static sentence on why there is no test; then the rest is unset */
    double statistic;     /* twice the gain in log-likelihood */
    double p_value;
    size_t count; /* of the replicates that could be fitted */
} fitd_gmm_count_test;

typedef struct fitd_gmm_result {
    fitd_gmm model;
    fitd_gmm_candidate chosen;
    size_t iterations;
    double *history; /* iterations + 1 log-likelihoods */
    fitd_gmm *trace; /* as many models if options.trace was set, else NULL */
    size_t candidate_count;
    fitd_gmm_candidate *candidates;
    fitd_gmm_resampled resampled; /* this and the next only if options.replicates was set */
    fitd_gmm_count_test count_test;
} fitd_gmm_result;

/* About how many bytes fitd_gmm_fit will need beside the data, for fitd_reserve. */
size_t fitd_gmm_fit_memory(const fitd_table *data, const fitd_gmm_options *options);

/* Checks the data, `init` and how the options go together, and fits. The result's arrays belong to `run`. */
fitd_status fitd_gmm_fit(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options,
                         fitd_gmm_result *result);

/* For each column of a table of replicates, its standard error and the two ends of its 95% interval. They are NaN with
 * fewer than two rows, and belong to `run`. */
fitd_status fitd_summarise_replicates(fitd_run *run, const fitd_table *replicates, double **errors, double **intervals);

/* Using a model
 *
 * Rows are scored or drawn a range at a time, on the calling thread, so that a caller can turn each range into its
 * own output in parallel and never holds all results as doubles. A row's result does not depend on the range. */

typedef struct fitd_gmm_scorer fitd_gmm_scorer;

/* Checks the model (finite, weights that sum to 1, symmetric, positive definite) and factorises it. Errors name
 * "model". The scorer belongs to `run`, refers to the model's arrays, and may be used by many threads at once. */
fitd_status fitd_gmm_prepare(fitd_run *run, const fitd_gmm *model, const fitd_gmm_scorer **scorer);

/* Where results go, from the range's first row on. Any may be NULL. */
typedef struct fitd_gmm_scores {
    int32_t *labels;
    double *responsibilities; /* rows × components */
    double *log_density;
    double *tail_probability;
    double *imputed, *imputed_sd; /* rows × the table's columns; both or neither. A level is given by its index */
} fitd_gmm_scores;

/* Warns of cells that a logged column cannot hold. They count as missing, and give a tail probability of 0. */
void fitd_gmm_warn_of_cells(fitd_run *run, const fitd_gmm *model, const fitd_table *data);

/* Scores rows `begin` to `end` − 1. `known_labels` is NULL or as in the options, for the whole of `data`. Fails, naming
 * the row, if one is so far from every component that its log density is not finite. */
fitd_status fitd_gmm_score(fitd_run *run, const fitd_gmm_scorer *scorer, const fitd_table *data,
                           const int32_t *known_labels, size_t begin, size_t end, const fitd_gmm_scores *scores);

/* Draws rows `begin` to `end` − 1 of the endless sample that `seed` defines. */
fitd_status fitd_gmm_sample(fitd_run *run, const fitd_gmm_scorer *scorer, uint64_t seed, size_t begin, size_t end,
                            double *rows, int32_t *labels);

/* Describing the groups */

typedef struct fitd_gmm_profile_column {
    bool is_numeric;      /* it has a mean and a deviation */
    size_t levels;        /* 0 for none. A numeric column has levels too if it holds a few whole numbers */
    size_t first_level;   /* among those of all columns */
    const double *values; /* of a numeric column's levels, ascending */
} fitd_gmm_profile_column;

/* Moments and shares are of the known cells, by row weight times responsibility, and NaN where there are none. */
typedef struct fitd_gmm_profile {
    size_t columns, levels;
    fitd_gmm_profile_column *about;
    size_t *rows;               /* that have each component as their label */
    double *shares;             /* components */
    double *means, *deviations; /* components × columns */
    double *level_shares;       /* components × levels */
    double *separations;        /* components × columns: the share of the variation that lies between it and the rest */
    size_t *distinctive;        /* components × columns: the columns, by falling separation */
} fitd_gmm_profile;

/* Profiles a fit's components over the columns of `data` and then those of `others`, which has the same rows and may
 * have no columns. `options` gives the row weights and known labels. The result's arrays belong to `run`. */
fitd_status fitd_gmm_describe(fitd_run *run, const fitd_gmm_scorer *scorer, const fitd_table *data,
                              const fitd_table *others, const fitd_gmm_options *options, fitd_gmm_profile *result);

#endif
