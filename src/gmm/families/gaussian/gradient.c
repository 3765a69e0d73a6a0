/* What the accelerators need to know of a Gaussian's geometry.
 *
 * A plain EM step is the gradient times the inverse information of labelled rows, so the gradient follows from the step
 * without another pass. With n rows, Δ for the step's changes and π′ for the weight after it,
 *
 *     g_μ = n π′ Σ⁻¹ Δμ,    g_Σ = ½ n π′ Σ⁻¹ (ΔΣ + Δμ Δμᵀ) Σ⁻¹. */
#include <math.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/gaussian.h"

void gaussian_measure_path(em_path *path, size_t component, double *work)
{
    const fitd_gmm *zeroth = path->zeroth, *first = path->first, *second = path->second;
    size_t d = first->columns, size = fitd_gmm_covariance_size(first);
    double root = sqrt(first->weights[component]), *scales = work;
    for (size_t i = 0; i < d; i++) {
        scales[i] = 1 / sqrt(model_variance(first, component, i));
        size_t at = component * d + i;
        em_path_add(path, zeroth->means[at], first->means[at], second->means[at], root * scales[i]);
        for (size_t j = size > d ? 0 : i; j <= i; j++) {
            at = component * size + (size > d ? i * d + j : i);
            em_path_add(path, zeroth->covariances[at], first->covariances[at], second->covariances[at],
                        root * scales[i] * scales[j] * (i == j ? M_SQRT1_2 : 1));
        }
    }
}

void gaussian_gradient(const fitd_gmm *at, const fitd_gmm *change, size_t component, double rows, fitd_gmm *gradient,
                       double *work)
{
    size_t d = at->columns;
    const double *shift = model_mean(change, component), *growth = model_covariance(change, component),
                 *covariance = model_covariance(at, component);
    double *by_mean = model_mean(gradient, component), *by_covariance = model_covariance(gradient, component);
    double weight = rows * (at->weights[component] + change->weights[component]), *precision = work,
           *product = work + d * d;
    if (fitd_gmm_covariance_size(at) == d) {
        for (size_t j = 0; j < d; j++) {
            by_mean[j] = weight * (shift[j] / covariance[j]);
            by_covariance[j] = 0.5 * weight * ((growth[j] + shift[j] * shift[j]) / covariance[j]) / covariance[j];
        }
        return;
    }
    gaussian_factorise(d, covariance, NULL, precision);
    for (size_t i = 0; i < d; i++) {
        by_mean[i] = weight * linalg_dot(d, precision + i * d, shift);
        for (size_t j = 0; j < d; j++)
            by_covariance[i * d + j] = 0.5 * weight * (growth[i * d + j] + shift[i] * shift[j]);
    }
    linalg_multiply(d, precision, false, by_covariance, false, product);
    linalg_multiply(d, product, false, precision, false, by_covariance);
}
