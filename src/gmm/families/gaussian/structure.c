/* The M-step of the 14 covariance structures (Celeux and Govaert 1995).
 *
 * Write Σₖ = λₖ Dₖ Aₖ Dₖᵀ: a volume λ, an orientation D and a diagonal shape A with determinant 1. Given each
 * component's weight πₖ and own covariance Sₖ, the step minimises Σ πₖ (log det Σₖ + tr Sₖ Σₖ⁻¹).
 *
 * The orientation comes first, and turns each Sₖ into a "form" Fₖ:
 *
 *     identity                   the diagonal of Sₖ
 *     as the shape (EE, VV)      the whole matrix Sₖ, so that no eigenvalues are needed
 *     variable, equal shape      the eigenvalues of Sₖ, in order
 *     equal, variable shape      the diagonal of Dᵀ Sₖ D, while D is improved by plane rotations
 *
 * Volume and shape then follow from the forms by the same rules for all, with gₖ = det(Fₖ)^(1/d):
 *
 *     shape I    Fₖ ← the mean of its entries, and then as for an equal or variable shape by its volume
 *     EE         Fₖ ← Σ πⱼ Fⱼ
 *     VV         Fₖ stays
 *     EV         Fₖ ← Fₖ (Σ πⱼ gⱼ) / gₖ
 *     VE         A ← Σ πₖ Fₖ / λₖ and λₖ ← tr(Fₖ A⁻¹) / d in turn, and then Fₖ ← λₖ A */
#include "gmm/families/gaussian/structure.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "simd/matrix.h"

enum {
    FRESH_ROUNDS = 50,
    FRESH_TURNS = 5,
    RESUMED_ROUNDS = 1,        /* of those that cost a matrix inverse or a sweep of rotations */
    RESUMED_VECTOR_ROUNDS = 8, /* of those that cost next to nothing */
};
static const double SETTLED = 1e-7; /* a relative change of a volume, or an angle, whose square no longer matters */

typedef struct forms {
    size_t count, columns, size; /* size is columns, or columns² for matrices */
    const double *weights;
    double *values;
} forms;

static bool are_matrices(const forms *self)
{
    return self->size != self->columns;
}

size_t structure_work_size(const fitd_gmm *model)
{
    size_t d = model->columns;
    return model->components * (d + 1) + 2 * fitd_gmm_covariance_size(model) + 5 * d;
}

static void scale(size_t size, const double *from, double factor, double *to)
{
    for (size_t i = 0; i < size; i++)
        to[i] = factor * from[i];
}

/* sum = Σ πₖ Fₖ / divisorₖ */
static void pool(const forms *self, const double *divisors, double *sum)
{
    memset(sum, 0, self->size * sizeof *sum);
    for (size_t k = 0; k < self->count; k++) {
        double factor = divisors ? self->weights[k] / divisors[k] : self->weights[k];
        for (size_t i = 0; i < self->size; i++)
            sum[i] += factor * self->values[k * self->size + i];
    }
}

static void make_round(const forms *self)
{
    for (double *form = self->values; form < self->values + self->count * self->size; form += self->size) {
        double sum = 0;
        for (size_t i = 0; i < self->size; i++)
            sum += form[i];
        for (size_t i = 0; i < self->size; i++)
            form[i] = sum / (double)self->size;
    }
}

static void make_equal(const forms *self, double *work)
{
    pool(self, NULL, work);
    for (size_t k = 0; k < self->count; k++)
        memcpy(self->values + k * self->size, work, self->size * sizeof *work);
}

static bool equalise_volumes(fitd_run *run, const forms *self, double *work)
{
    double *volumes = work, *factor = work + self->count, shared = 0;
    for (size_t k = 0; k < self->count; k++) {
        const double *form = self->values + k * self->size;
        double log_determinant = are_matrices(self) ? gaussian_factorise(self->columns, form, factor, NULL)
                                                    : linalg_log_product(self->columns, form, 1);
        if ((are_matrices(self) && isnan(log_determinant)) || fitd_check(run) != FITD_OK)
            return false;
        volumes[k] = exp(log_determinant / (double)self->columns);
        shared += self->weights[k] * volumes[k];
    }
    for (size_t k = 0; k < self->count; k++)
        scale(self->size, self->values + k * self->size, shared / volumes[k], self->values + k * self->size);
    return true;
}

static bool invert(const forms *self, const double *form, double *inverse)
{
    if (are_matrices(self))
        return !isnan(gaussian_factorise(self->columns, form, NULL, inverse));
    for (size_t i = 0; i < self->size; i++)
        inverse[i] = 1 / form[i];
    return true;
}

/* The shape is left unnormalised, and the volumes are relative to it, so they are near 1 in any units. */
static bool equalise_shapes(fitd_run *run, const forms *self, bool resume, double *volumes, double *work)
{
    double *shape = work, *inverse = work + self->size, change = INFINITY;
    size_t rounds = !resume ? FRESH_ROUNDS : are_matrices(self) ? RESUMED_ROUNDS : RESUMED_VECTOR_ROUNDS;
    for (size_t k = 0; !resume && k < self->count; k++)
        volumes[k] = 1;
    for (size_t round = 0; round < rounds && change > SETTLED; round++) {
        pool(self, volumes, shape);
        if (!invert(self, shape, inverse) || fitd_check(run) != FITD_OK)
            return false;
        change = 0;
        for (size_t k = 0; k < self->count; k++) {
            double trace = 0;
            for (size_t i = 0; i < self->size; i++)
                trace += self->values[k * self->size + i] * inverse[i];
            double volume = trace / (double)self->columns;
            if (!(volume > 0))
                return false;
            change += fabs(volume / volumes[k] - 1);
            volumes[k] = volume;
        }
    }
    for (size_t k = 0; k < self->count; k++)
        scale(self->size, shape, volumes[k], self->values + k * self->size);
    return true;
}

static bool impose_on_forms(fitd_run *run, mixture *self, const forms *each, bool resume, double *work)
{
    structure_letters letters = model_letters(self->model.structure);
    if (letters.shape == 'I')
        make_round(each);
    if (letters.volume == 'V')
        return letters.shape != 'E' || equalise_shapes(run, each, resume, gaussian_factors_of(self).volumes, work);
    if (letters.shape == 'V')
        return equalise_volumes(run, each, work);
    make_equal(each, work);
    return true;
}

/* `spectra` is where each component's eigenvalues go. Its eigenvectors wait in the place of its Cholesky factor. */
static bool impose_with_own_axes(fitd_run *run, mixture *self, const forms *spectra, bool resume, double *work)
{
    size_t d = spectra->columns;
    for (size_t k = 0; k < spectra->count; k++)
        if (!linalg_eigen(d, model_covariance(&self->model, k), spectra->values + k * d, gaussian_cholesky(self, k),
                          work) ||
            fitd_check(run) != FITD_OK)
            return false;
    if (!impose_on_forms(run, self, spectra, resume, work))
        return false;
    for (size_t k = 0; k < spectra->count; k++)
        linalg_compose(d, gaussian_cholesky(self, k), spectra->values + k * d, model_covariance(&self->model, k), work);
    return true;
}

static bool variances_along_axes(fitd_run *run, mixture *self, const turned_matrices *turned, const forms *variances,
                                 double *work)
{
    size_t d = turned->size;
    for (size_t at = 0; at < turned->count * d; at++)
        if (!((variances->values[at] = linalg_dot(d, turned->products + at * d, turned->axes + at % d * d)) > 0))
            return false;
    return impose_on_forms(run, self, variances, true, work);
}

/* One turn of each pair of axes, with the variances held. Those are spoilt. Returns how far the axes have turned. */
static double turn_axes(fitd_run *run, const turned_matrices *turned, const forms *variances)
{
    double angles = 0;
    for (size_t at = 0; at < turned->count * turned->size; at++)
        variances->values[at] = variances->weights[at / turned->size] / variances->values[at];
    for (size_t axis = 0; axis < turned->size && fitd_check(run) == FITD_OK; axis++)
        angles += matrix_kernels_chosen()->turn_axis(turned, variances->values, axis);
    return angles;
}

/* Dᵀ Sₖ waits in the place of each Cholesky factor. */
static bool impose_with_shared_axes(fitd_run *run, mixture *self, const forms *variances, bool resume, double *work)
{
    const fitd_gmm *model = &self->model;
    size_t d = model->columns;
    turned_matrices turned = {model->components, d, gaussian_factors_of(self).axes, gaussian_cholesky(self, 0)};
    if (!resume) {
        pool(&(forms){model->components, d, d * d, model->weights, model->covariances}, NULL, work);
        if (!linalg_eigen(d, work, variances->values, turned.axes, work + d * d))
            return false;
    }
    linalg_transpose(d, turned.axes);
    for (size_t k = 0; k < model->components && fitd_check(run) == FITD_OK; k++)
        linalg_multiply(d, turned.axes, false, model_covariance(model, k), false, gaussian_cholesky(self, k));
    bool valid = !fitd_failed(run) && variances_along_axes(run, self, &turned, variances, work);
    double angles = INFINITY;
    for (size_t round = 0; valid && round < (resume ? RESUMED_ROUNDS : FRESH_TURNS) && angles > SETTLED; round++) {
        angles = turn_axes(run, &turned, variances);
        valid = variances_along_axes(run, self, &turned, variances, work);
    }
    linalg_transpose(d, turned.axes);
    for (size_t k = 0; valid && k < model->components && fitd_check(run) == FITD_OK; k++)
        linalg_compose(d, turned.axes, variances->values + k * d, model_covariance(model, k), work);
    return valid && !fitd_failed(run);
}

bool structure_impose(fitd_run *run, mixture *self, bool resume, double *work)
{
    const fitd_gmm *model = &self->model;
    structure_letters letters = model_letters(model->structure);
    forms each = {model->components, model->columns, fitd_gmm_covariance_size(model), model->weights,
                  model->covariances};
    if (letters.orientation == 'I' || letters.orientation == letters.shape)
        return impose_on_forms(run, self, &each, resume, work);
    each.size = model->columns;
    each.values = work;
    work += model->components * model->columns;
    return letters.orientation == 'V' ? impose_with_own_axes(run, self, &each, resume, work)
                                      : impose_with_shared_axes(run, self, &each, resume, work);
}
