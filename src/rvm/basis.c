/* Evaluating basis functions, a tile of rows at a time. */
#include "rvm/basis.h"

enum { MOST_BLOCKS = 64, LEAST_BLOCK = 4 * RVM_TILE, TERMS_BETWEEN_CHECKS = 1 << 25 };

fitd_status basis_centres(fitd_run *run, const rvm_dictionary *dictionary, const size_t *ids, size_t count,
                          size_t skipped, radial_centres *centres)
{
    size_t columns = dictionary->columns, padded = radial_padded(skipped + count);
    double *panels = fitd_alloc_zero(run, padded, columns * sizeof(double));
    *centres = (radial_centres){.padded = padded, .columns = columns, .gamma = dictionary->gamma, .panels = panels};
    for (size_t i = 0; panels && i < count && (i % RVM_TILE != 0 || fitd_check(run) == FITD_OK); i++)
        radial_place(panels, columns, skipped + i, dictionary->centres + (ids ? ids[i] : i) * columns);
    return fitd_status_of(run);
}

fitd_status basis_open(fitd_run *run, const rvm_dictionary *dictionary, const size_t *ids, size_t count,
                       rvm_basis *basis)
{
    *basis = (rvm_basis){.dictionary = *dictionary, .size = count + 1, .stride = radial_padded(count + 2), .ids = ids};
    return dictionary->kernel == FITD_RBF ? basis_centres(run, dictionary, ids, count, 1, &basis->centres) : FITD_OK;
}

static void evaluate_linear(const rvm_basis *basis, const double *row, double *line)
{
    const rvm_dictionary *dictionary = &basis->dictionary;
    for (size_t m = 1; m < basis->size; m++) {
        size_t j = basis->ids ? basis->ids[m - 1] : m - 1;
        line[m] = dictionary->scales ? (row[j] - dictionary->origins[j]) / dictionary->scales[j] : row[j];
    }
}

static void evaluate(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    const radial_kernels *kernels = radial_chosen();
    bool radial = basis->dictionary.kernel == FITD_RBF;
    if (radial)
        kernels->distances(&basis->centres, rows, count, lines, basis->stride);
    for (size_t i = 0; i < count; i++) {
        double *line = lines + i * basis->stride;
        if (radial)
            kernels->decay(line, basis->centres.padded);
        else
            evaluate_linear(basis, rows + i * basis->dictionary.columns, line);
        line[0] = 1;
        for (size_t m = basis->size; m < basis->stride; m++)
            line[m] = 0;
    }
}

fitd_status basis_evaluate(fitd_run *run, const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    size_t columns = basis->dictionary.columns, step = RADIAL_PANEL + TERMS_BETWEEN_CHECKS / (basis->size * columns);
    for (size_t i = 0; i < count && fitd_check(run) == FITD_OK; i += step)
        evaluate(basis, rows + i * columns, count - i < step ? count - i : step, lines + i * basis->stride);
    return fitd_status_of(run);
}

/* A pass over all rows, which keeps either their lines or their scores. */
typedef struct pass {
    const rvm_basis *basis;
    const fitd_table *inputs;
    fitd_blocks blocks;
    double *lines;
    matrix_view weights;
    double *scores;
} pass;

static fitd_status pass_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    const pass *job = context;
    size_t end = fitd_block_end(job->blocks, index), outputs = job->weights.columns, stride = job->basis->stride;
    for (size_t i = fitd_block_begin(job->blocks, index); i < end; i += RVM_TILE) {
        size_t count = end - i < RVM_TILE ? end - i : RVM_TILE;
        double *lines = job->lines ? job->lines + i * stride : scratch;
        if (basis_evaluate(scope, job->basis, fitd_row(job->inputs, i), count, lines) != FITD_OK)
            break;
        if (job->scores)
            linalg_product(view_of(lines, count, job->basis->size, stride), false, job->weights, 0,
                           view_dense(job->scores + i * outputs, count, outputs));
    }
    return fitd_status_of(scope);
}

fitd_status basis_table(fitd_run *run, const rvm_basis *basis, const fitd_table *inputs, double *lines)
{
    pass job = {basis, inputs, fitd_cut(inputs->rows, LEAST_BLOCK, MOST_BLOCKS), .lines = lines};
    return fitd_parallel(run, job.blocks.count, 0, pass_block, &job);
}

fitd_status basis_scores(fitd_run *run, const rvm_basis *basis, const fitd_table *inputs, matrix_view weights,
                         double *scores)
{
    pass job = {basis, inputs, fitd_cut(inputs->rows, LEAST_BLOCK, MOST_BLOCKS), .weights = weights, .scores = scores};
    return fitd_parallel(run, job.blocks.count, RVM_TILE * basis->stride * sizeof(double), pass_block, &job);
}
