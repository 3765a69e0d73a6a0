/* The Gaussian family: its costs, and its table. */
#include "gmm/families/gaussian/gaussian.h"

double gaussian_row_cost(const fitd_gmm *model)
{
    double d = (double)model->columns;
    return 5 + (fitd_gmm_axis_aligned(model->structure) ? d / 2 : d * (d + 4) / 8);
}

double gaussian_update_cost(const fitd_gmm *model)
{
    structure_letters letters = model_letters(model->structure);
    double d = (double)model->columns, eigenvectors = 300 * d * d + 6 * d * d * d;
    if (fitd_gmm_axis_aligned(model->structure))
        return 200 + 20 * d;
    return 500 * d + d * d * d * (model->pooling ? 1 : 0.25) +
           (letters.shape != letters.orientation ? eigenvectors : 0);
}

const family GAUSSIAN_FAMILY = {
    .kind = BLOCK_CONTINUOUS,
    .row_cost = gaussian_row_cost,
    .update_cost = gaussian_update_cost,
    .factors_size = gaussian_factors_size,
    .sums_size = gaussian_sums_size,
    .work_size = gaussian_work_size,
    .carve_space = gaussian_carve_space,
    .prepare = gaussian_prepare,
    .log_joint = gaussian_log_joint,
    .add_sums = gaussian_add_sums,
    .moments = gaussian_moments,
    .partition_moments = gaussian_partition_moments,
    .is_far_from_centres = gaussian_is_far_from_centres,
    .maximise = gaussian_maximise,
    .measure_path = gaussian_measure_path,
    .gradient = gaussian_gradient,
    .log_volume = gaussian_log_volume,

    .log_evidence = gaussian_log_evidence,

    .distances = gaussian_distances,
    .draw = gaussian_draw,
    .impute = gaussian_impute,
};
