/* The seam between EM and the distributions that it fits.
 *
 * A mixture is weights times blocks of columns, which are independent within a component. Each block has a family: a
 * table of the functions below. They are called once for a tile of rows and never for a row, so a pass stays fused.
 * Callers go through mixture.h, which visits every block. */
#ifndef GMM_FAMILIES_FAMILY_H
#define GMM_FAMILIES_FAMILY_H

#include "base/random.h"
#include "base/scratch.h"
#include "data/summary.h"
#include "gmm/families/model.h"

/* Where a family keeps what is its own, in a mixture and in a tile's space. */
typedef enum block_kind { BLOCK_CONTINUOUS, BLOCK_KINDS } block_kind;

/* A model, with the factors that score rows under it and with what one M-step hands to the next. */
typedef struct mixture {
    fitd_gmm model;
    bool for_missing;             /* it can score rows that lack cells */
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
    double inflation; /* multiplies each covariance: n / (n − 1) for the unbiased estimate, else 1 */
} m_step_rules;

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
    /* Whether a mean has moved more than √`ratio` deviations from its centre, so that the sums have lost digits. */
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

    /* Using a model */
    void (*draw)(const mixture *self, size_t component, random_stream *stream, double *row);
    /* Sets the missing cells of `means` and `variances`, rows × columns, with space->log_joint as the responsibilities. */
    void (*impute)(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *means, double *variances);
} family;

extern const family GAUSSIAN_FAMILY;

#endif
