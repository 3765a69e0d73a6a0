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

enum {
    FRESH_ROUNDS = 50,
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
        memcpy(factor, self->values + k * self->size, self->size * sizeof *factor);
        if (are_matrices(self) && (!linalg_cholesky(self->columns, factor) || fitd_check(run) != FITD_OK))
            return false;
        double log_determinant = are_matrices(self) ? linalg_log_determinant(self->columns, factor)
                                                    : linalg_log_product(self->columns, factor, 1);
        volumes[k] = exp(log_determinant / (double)self->columns);
        shared += self->weights[k] * volumes[k];
    }
    for (size_t k = 0; k < self->count; k++)
        scale(self->size, self->values + k * self->size, shared / volumes[k], self->values + k * self->size);
    return true;
}

static bool invert(const forms *self, const double *form, double *inverse)
{
    if (!are_matrices(self)) {
        for (size_t i = 0; i < self->size; i++)
            inverse[i] = 1 / form[i];
        return true;
    }
    memcpy(inverse, form, self->size * sizeof *form);
    if (!linalg_cholesky(self->columns, inverse))
        return false;
    linalg_invert_factored(self->columns, inverse);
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

static void rotate(double *first, double *second, size_t count, size_t stride, double cosine, double sine)
{
    for (size_t i = 0; i < count * stride; i += stride) {
        double a = first[i], b = second[i];
        first[i] = cosine * a + sine * b;
        second[i] = cosine * b - sine * a;
    }
}

/* Turns axes p and q by the best angle θ, and returns |sin θ|. The covariances hold Tₖ = Dᵀ Sₖ D. With variances v and
 * uₖ = πₖ (1/vₖₚ − 1/vₖq), the cost is a constant plus a cos 2θ + b sin 2θ, where a = Σ uₖ (Tₚₚ − Tqq) / 2 and
 * b = Σ uₖ Tₚq. */
static double turn_pair(mixture *self, const double *variances, size_t p, size_t q)
{
    size_t d = self->model.columns;
    double a = 0, b = 0;
    for (size_t k = 0; k < self->model.components; k++) {
        const double *turned = model_covariance(&self->model, k);
        double u = self->model.weights[k] * (1 / variances[k * d + p] - 1 / variances[k * d + q]);
        a += u * (turned[p * d + p] - turned[q * d + q]) / 2;
        b += u * turned[p * d + q];
    }
    double radius = sqrt(a * a + b * b);
    if (!(radius > 1e-14 && isfinite(radius)))
        return 0;
    double along = a <= 0 ? radius - a : -b, across = a <= 0 ? -b : radius + a;
    double length = sqrt(along * along + across * across), cosine = along / length, sine = across / length;
    double *axes = gaussian_factors_of(self).axes;
    rotate(axes + p, axes + q, d, d, cosine, sine);
    for (size_t k = 0; k < self->model.components; k++) {
        double *turned = model_covariance(&self->model, k);
        rotate(turned + p, turned + q, d, d, cosine, sine);
        rotate(turned + p * d, turned + q * d, d, 1, cosine, sine);
    }
    return fabs(sine);
}

static bool variances_along_axes(fitd_run *run, mixture *self, const forms *variances, double *work)
{
    for (size_t k = 0; k < variances->count; k++)
        for (size_t j = 0; j < variances->columns; j++)
            if (!((variances->values[k * variances->columns + j] = model_variance(&self->model, k, j)) > 0))
                return false;
    return impose_on_forms(run, self, variances, true, work);
}

static bool impose_with_shared_axes(fitd_run *run, mixture *self, const forms *variances, bool resume, double *work)
{
    const fitd_gmm *model = &self->model;
    size_t d = model->columns;
    double *axes = gaussian_factors_of(self).axes;
    if (!resume) {
        pool(&(forms){model->components, d, d * d, model->weights, model->covariances}, NULL, work);
        if (!linalg_eigen(d, work, variances->values, axes, work + d * d))
            return false;
    }
    for (size_t k = 0; k < model->components; k++) {
        linalg_multiply(d, model_covariance(model, k), false, axes, false, work);
        linalg_multiply(d, axes, true, work, false, model_covariance(model, k));
    }
    double turned = INFINITY;
    for (size_t round = 0;; round++) {
        if (!variances_along_axes(run, self, variances, work))
            return false;
        if (round == (resume ? RESUMED_ROUNDS : FRESH_ROUNDS / 10) || turned <= SETTLED)
            break;
        turned = 0;
        for (size_t p = 0; p < d && fitd_check(run) == FITD_OK; p++)
            for (size_t q = p + 1; q < d; q++)
                turned += turn_pair(self, variances->values, p, q);
    }
    for (size_t k = 0; k < model->components; k++)
        linalg_compose(d, axes, variances->values + k * d, model_covariance(model, k), work);
    return !fitd_failed(run);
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
