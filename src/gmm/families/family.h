/* The seam between EM and the distributions that it fits.
 *
 * A mixture is weights times blocks of columns, which are independent within a component. Each block has a family: a
 * table of the functions below. They are called once for a tile of rows and never for a row, so a pass stays fused.
 * A tile holds the continuous columns, and then the categories. Callers go through mixture.h, which visits every block. */
#ifndef GMM_FAMILIES_FAMILY_H
#define GMM_FAMILIES_FAMILY_H

#include <math.h>

#include "base/gamma.h"
#include "base/random.h"
#include "base/scratch.h"
#include "data/summary.h"
#include "gmm/families/model.h"

/* Where a family keeps what is its own, in a mixture and in a tile's space. */
typedef enum block_kind { BLOCK_CONTINUOUS, BLOCK_CATEGORICAL, BLOCK_KINDS } block_kind;

/* What the automatic method's priors know of the table. */
typedef struct prior_rules {
    const fitd_gmm *overall; /* its one component, on which they are centred */
    double rows;             /* the evidence that the rows hold */
    double unit;             /* their total weight over that */
    const double *rounding;  /* for each continuous column, the variance within a cell's interval */
    bool is_held;            /* it is learnt from the start alone, and only pools the covariances */
    /* Continuous columns whose cells each have a variance of their own. Those follow the categories in a tile. */
    size_t uneven_count;
    const size_t *uneven;
} prior_rules;

/* A model, with the factors that score rows under it and with what one M-step hands to the next. */
typedef struct mixture {
    fitd_gmm model;
    bool for_missing; /* it can score rows that lack cells */

    const prior_rules *prior;     /* NULL, or the offsets are those of variational EM */
    double log_prior;             /* what the objective has beside the sum over the rows */
    double *offsets;              /* for each component: its log weight, and its blocks' log normalising constants */
    double *factors[BLOCK_KINDS]; /* laid out by each block's family */
    bool *floored;                /* for each component: whether the last M-step had to raise a variance */
    size_t bytes;                 /* of the one block, from `offsets` on, that holds all but the model */
} mixture;

/* One thread's space for a tile. */
typedef struct tile_space {
    const mixture_kernels *kernels;
    double *log_joint; /* for each component and row: log(weight × density), and then the responsibility */

    void *own[BLOCK_KINDS];
} tile_space;

typedef struct m_step_rules {
    const double *floor; /* for each column, the least variance */
    double regularization;
    double inflation;  /* multiplies each covariance: n / (n − 1) for the unbiased estimate, else 1 */
    prior_rules prior; /* for a model that is pooled */
} m_step_rules;

/* What a fit is charged before it is compared with others. */
typedef struct fit_charges {
    double penalty; /* in units of log-likelihood */
    bool doubtful;  /* a component is a spike on a few rows or on tied ones, or has no row */
} fit_charges;

/* Three points of plain EM, from which SQUAREM measures ‖r‖² and ‖v‖². */
typedef struct em_path {
    const fitd_gmm *zeroth, *first, *second;
    double lengths[2];
} em_path;

/* Adds one parameter. Its scale makes it free of units, and weighs it by what the rows say of it. */
static inline void em_path_add(em_path *self, double zeroth, double first, double second, double scale)
{
    double r = (first - zeroth) * scale, v = (second - first) * scale - r;
    self->lengths[0] += r * r;
    self->lengths[1] += v * v;
}

/* Functions that take a run end early on a cancel, which they record there. `work` holds work_size doubles. */
typedef struct family {
    block_kind kind;

    /* Sizes, in doubles */
    size_t (*factors_size)(const mixture *self);
    size_t (*sums_size)(const fitd_gmm *model);
    size_t (*work_size)(const fitd_gmm *model);
    /* Takes its part of a tile's space, or measures it. */
    void *(*carve_space)(const mixture *self, scratch *block);
    /* Roughly the processor cycles, for each component, of one row of a pass and of an M-step. */
    double (*row_cost)(const fitd_gmm *model);
    double (*update_cost)(const fitd_gmm *model);

    /* The E-step */
    /* Brings the factors up to date, and adds to the offsets. False if the parameters are not valid. */
    bool (*prepare)(fitd_run *run, mixture *self);
    /* The first block sets space->log_joint, with the offsets. Later ones add their log densities to it. */
    void (*log_joint)(fitd_run *run, const mixture *self, tile rows, tile_space *space);
    /* Adds a tile to sums about the means of `centres`, with space->log_joint as its responsibilities. */
    void (*add_sums)(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                     double *sums);

    /* The M-step */
    /* Sets the weights, and its part of `moments`: the best parameters under no constraint. */
    void (*moments)(const double *sums, const fitd_gmm *centres, fitd_gmm *moments);
    /* The same for a partition without an empty part. Where a part lacks a column, the one component of `whole` stands in. */
    fitd_status (*partition_moments)(fitd_run *run, const tiles *rows, const int32_t *labels, const fitd_gmm *whole,
                                     fitd_gmm *moments);
    /* Optional. Whether a mean has moved more than √`ratio` deviations from its centre, so that the sums have lost digits. */
    bool (*is_far_from_centres)(const m_step_rules *rules, const fitd_gmm *moments, const fitd_gmm *centres,
                                double ratio);
    /* Sets its parameters of `next` from moments, which may be an extrapolated point that needs projecting back.
     * `previous` is the mixture that they came from, or NULL. False if nothing valid follows from them. */
    bool (*maximise)(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                     mixture *next, double *work);

    /* Acceleration */
    void (*measure_path)(em_path *path, size_t component, double *work);
    /* Optional. A component's part of the gradient over `rows` rows, from the changes that a plain step makes. */
    void (*gradient)(const fitd_gmm *at, const fitd_gmm *change, size_t component, double rows, fitd_gmm *gradient,
                     double *work);

    /* Starts */
    /* Twice a component's entropy, but for a constant. It is blended with `whole` as befits moments of `rows` rows. */
    double (*log_volume)(const m_step_rules *rules, const fitd_gmm *whole, const fitd_gmm *parts, size_t component,
                         double rows, double *work);

    /* Comparing */
    /* For a pooled model: what its log evidence has beside the objective, given the sums of its pass. */
    double (*log_evidence)(const mixture *self, const double *sums);

    /* Using a model, on the scale of its tiles */
    void (*draw)(const mixture *self, size_t component, random_stream *stream, double *row);

    /* For a continuous block: −½ the squared Mahalanobis distances over the known cells, laid out as log_joint. */
    void (*distances)(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *halves);
    /* Optional. Sets the missing cells of two tiles to their mean and variance under one component. Follows log_joint. */
    void (*impute)(fitd_run *run, const mixture *self, size_t component, tile rows, tile_space *space, double *means,
                   double *variances);
} family;

extern const family GAUSSIAN_FAMILY, STUDENT_FAMILY, CATEGORICAL_FAMILY;

#endif
