/* The kinds of basis function. */
#include "rvm/basis/basis.h"

static void evaluate_rbf(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    radial_chosen()->distances(&basis->centres, rows, count, lines, basis->stride);
    for (size_t i = 0; i < count; i++)
        radial_chosen()->decay(lines + i * basis->stride, basis->centres.padded);
}

static void evaluate_linear(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    const rvm_dictionary *dictionary = &basis->dictionary;
    for (size_t i = 0; i < count; i++, rows += dictionary->columns, lines += basis->stride) {
        for (size_t m = 1; m < basis->size; m++) {
            size_t j = basis->ids ? basis->ids[m - 1] : m - 1;
            lines[m] = dictionary->scales ? (rows[j] - dictionary->origins[j]) / dictionary->scales[j] : rows[j];
        }
    }
}

const rvm_kernel RVM_KERNELS[] = {
    [FITD_RBF] = {.on_rows = true, .evaluate = evaluate_rbf},
    [FITD_LINEAR] = {.evaluate = evaluate_linear},
};
