/* The kinds of basis function. */
#include "rvm/basis/basis.h"

#include <gsl/gsl_pow_int.h>

static void evaluate_rbf(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    radial_chosen()->distances(&basis->centres, rows, count, lines, basis->stride);
    for (size_t i = 0; i < count; i++)
        radial_chosen()->decay(lines + i * basis->stride, basis->centres.padded);
}

static void evaluate_matern(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    radial_chosen()->distances(&basis->centres, rows, count, lines, basis->stride);
    for (size_t i = 0; i < count; i++)
        radial_chosen()->matern(lines + i * basis->stride, basis->centres.padded);
}

/* x·z = (‖x‖² + ‖z‖² − ‖x − z‖²) / 2, which also gives a column with levels a product: γ if they are equal, or γ /
 * 2. */
static void evaluate_polynomial(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    radial_chosen()->distances(&basis->centres, rows, count, lines, basis->stride);
    for (size_t i = 0; i < count; i++, lines += basis->stride)
        for (size_t m = 1; m < basis->size; m++)
            lines[m] =
                gsl_pow_uint(1 + (lines[0] + basis->norms[m] - lines[m]) / 2, (unsigned)basis->dictionary.degree);
}

static void evaluate_linear(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    for (size_t i = 0; i < count; i++, rows += basis->dictionary.centres.columns, lines += basis->stride) {
        for (size_t m = 1; m < basis->size; m++) {
            const rvm_term *term = &basis->dictionary.terms[basis->ids ? basis->ids[m - 1] : m - 1];
            lines[m] = (term_input(term, rows) - term->origin) / term->scale;
        }
    }
}

const rvm_kernel RVM_KERNELS[] = {
    [FITD_RBF] = {.on_rows = true, .is_local = true, .evaluate = evaluate_rbf},
    [FITD_KERNEL_AUTO] = {.on_rows = true, .is_local = true, .evaluate = evaluate_rbf},
    [FITD_LINEAR] = {.evaluate = evaluate_linear},
    [FITD_MATERN] = {.on_rows = true, .is_local = true, .evaluate = evaluate_matern},
    [FITD_POLYNOMIAL] = {.on_rows = true, .evaluate = evaluate_polynomial},
};
