/* A projected mixture's document. With V for the axes, a component with the mean m and covariance C along them has, in
 * the standardised columns, the mean Vᵀ m and the covariance Vᵀ C V + σ² (I − Vᵀ V). */
#include "api/models/gmm_projection.h"

#include "base/linalg.h"

fitd_status gmm_projection_read(const model_document *document, fitd_gmm *mixture)
{
    fitd_gmm_projection *own = &mixture->projection;
    size_t d = own->columns = mixture->columns, shape[] = {FITD_NONE, d};
    if (model_read_numbers(document, "axes", 2, shape, &own->axes) != FITD_OK)
        return fitd_status_of(document->run);
    size_t count = mixture->columns = shape[0];
    if (count == 0 || d == 0)
        return model_fail(document, ".axes is empty");
    mixture->structure = FITD_VVV;
    model_read_numbers(document, "centres", 1, &d, &own->centres);
    model_read_numbers(document, "scales", 1, &d, &own->scales);
    model_read_number(document, "residual_variance", &own->residual_variance);
    model_read_numbers(document, "axis_means", 2, (size_t[]){mixture->components, count}, &mixture->means);
    return model_read_numbers(document, "axis_covariances", 3, (size_t[]){mixture->components, count, count},
                              &mixture->covariances);
}

fitd_status gmm_projection_marginals(fitd_run *run, const fitd_gmm *mixture, fitd_gmm *marginals)
{
    const fitd_gmm_projection *own = &mixture->projection;
    size_t d = own->columns, count = mixture->columns;
    *marginals = *mixture;
    marginals->structure = FITD_VVI;
    marginals->columns = d;
    marginals->means = fitd_alloc(run, mixture->components, d * sizeof(double));
    marginals->covariances = fitd_alloc(run, mixture->components, d * sizeof(double));
    double *spread = fitd_alloc(run, count, d * sizeof *spread);
    for (size_t k = 0; k < mixture->components && !fitd_failed(run) && fitd_check(run) == FITD_OK; k++) {
        linalg_product(view_dense(mixture->covariances + k * count * count, count, count), false,
                       view_dense(own->axes, count, d), 0, view_dense(spread, count, d));
        for (size_t j = 0; j < d; j++) {
            double mean = 0, variance = own->residual_variance;
            for (size_t i = 0, at = j; i < count; i++, at += d) {
                mean += own->axes[at] * mixture->means[k * count + i];
                variance += own->axes[at] * (spread[at] - own->residual_variance * own->axes[at]);
            }
            marginals->means[k * d + j] = own->centres[j] + own->scales[j] * mean;
            marginals->covariances[k * d + j] = own->scales[j] * own->scales[j] * variance;
        }
    }
    fitd_free(spread);
    return fitd_status_of(run);
}

void gmm_projection_put(output *out, const fitd_gmm *mixture)
{
    const fitd_gmm_projection *own = &mixture->projection;
    size_t shape[] = {mixture->components, mixture->columns, mixture->columns};
    json_put_numbers(out, "centres", own->centres, 1, &own->columns);
    json_put_numbers(out, "scales", own->scales, 1, &own->columns);
    json_put_numbers(out, "axes", own->axes, 2, (size_t[]){mixture->columns, own->columns});
    json_put_number(out, "residual_variance", own->residual_variance);
    json_put_numbers(out, "axis_means", mixture->means, 2, shape);
    json_put_numbers(out, "axis_covariances", mixture->covariances, 3, shape);
}
