/* The inner loops of a mixture's fit, over one tile of rows. */
#ifndef SIMD_MIXTURE_H
#define SIMD_MIXTURE_H

#include <stdint.h>

#include "simd/level.h"
#include "simd/tile.h"

/* Neighbouring rows that lack the same cells. */
typedef struct missing_run {
    size_t begin, end, count;
    const uint32_t *columns;
} missing_run;

/* What Student's t needs for each row, by its number of known cells m. With ν degrees of freedom and a squared distance
 * δ², a row's precision is u = (ν + m) / (ν + δ²), and its log is log(1 + δ² / ν). */
typedef struct student_rows {
    size_t count;

    bool has_missing;
    double degrees_of_freedom;
    double shapes[TILE_ROWS];    /* (ν + m) / 2 */
    double constants[TILE_ROWS]; /* what its log density has beyond a Gaussian's offset */
    double digammas[TILE_ROWS];  /* ψ(shape) − log(ν / 2) */
} student_rows;

static inline size_t levels_width(size_t components)
{
    return (components + 7) / 8 * 8;
}

typedef struct mixture_kernels {
    /* terms = offset − ½ ‖L⁻¹ (x − mean)‖². `cholesky` is L with the reciprocals of its diagonal. No missing cells. */
    void (*full_log_joint)(tile rows, const double *mean, const double *cholesky, double offset, double *log_joint,
                           double *work);
    void (*diagonal_log_joint)(tile rows, const diagonal_components *components, double *log_joint);

    /* Turns log joint densities into responsibilities times `weights`, and adds to `totals`. One under 2^−bits of its row's
     * largest becomes 0, as does padding. `weights` and `log_density` may be NULL. */
    void (*normalise)(double *log_joint, size_t rows, size_t components, const double *weights, int bits,
                      double *log_density, row_totals *totals);

    /* Adds to one component's sums. No missing cells. */
    void (*full_sums)(tile rows, const double *centre, const double *responsibilities, double *sums, double *work);
    /* Adds to every component's sums. A missing cell counts with the component's mean and variance. */
    void (*diagonal_sums)(tile rows, const diagonal_components *components, const double *centres,
                          const double *responsibilities, double *sums);

    /* centred = x − mean, and 0 for a missing cell. */
    void (*centre)(tile rows, const double *mean, double *centred);
    /* Sets a run's missing cells m to −covariance × precision[m, :] × centred. `centred` has tile_work_size. */
    void (*fill)(double *centred, size_t columns, const missing_run *run, const double *precision,
                 const double *covariance, double *work);

    /* For one component. `logs` holds −½ δ², and becomes the rows' logs. With missing cells, `log_joint` must hold the
     * Gaussian's, from which each row's own offset follows. */
    void (*student_log_joint)(const student_rows *rows, double offset, double *logs, double *precisions,
                              double *log_joint);
    /* Multiplies the `precisions` by the responsibilities r. Adds Σ r to sums[0], and Σ r (log u − u) to sums[1]. */
    void (*student_weights)(const student_rows *rows, const double *responsibilities, double *precisions,
                            const double *logs, double sums[2]);

    /* Each cell of the tile is the index of a line of `table` or `counts`, which has levels_width(components) doubles.
     * The first adds a row's lines to its log joint densities, and the second its responsibilities to its lines. */
    void (*levels_log_joint)(tile rows, const double *table, size_t components, double *log_joint);
    void (*levels_sums)(tile rows, const double *responsibilities, size_t components, double *counts);

    /* For each row, the components of its largest and second largest log joint densities, and the gap between those. Of
     * ties the first is taken. With one component both are 0, and the gap is infinite. */
    void (*rank_two)(const double *log_joint, size_t rows, size_t components, int32_t *best, int32_t *second,
                     double *gaps);

    /* Adds each part's weight to the first of its line of `weights_of`, and its weighted cells to its line of `sums`. No
     * missing cells. `weights` may be NULL. The cost grows with the number of parts. */
    void (*part_sums)(tile rows, const int32_t *labels, const double *weights, size_t parts, double *weights_of,
                      double *sums);

    /* For each row, lowers `distances` to the squared distance from the nearest mean over its known cells, and where
     * that does, writes the mean's index to `nearest` unless that is NULL. Returns Σ weights × distances. Of `centres`,
     * only the means are needed, and the factors if columns are to be scaled. */
    double (*approach)(tile rows, const diagonal_components *centres, const double *weights, double *distances,
                       double *nearest);
} mixture_kernels;

SIMD_DECLARE(mixture_kernels, mixture_kernels);

static inline const mixture_kernels *mixture_kernels_chosen(void)
{
    simd_level level = simd_chosen();
    return SIMD_PICK(mixture_kernels, level);
}

#endif
