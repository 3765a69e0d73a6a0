/* Evaluating basis functions, a tile of rows at a time. */
#include "rvm/basis/basis.h"

enum { MOST_BLOCKS = 64, LEAST_BLOCK = 4 * RVM_TILE, TERMS_BETWEEN_CHECKS = 1 << 25 };

/* Lays out `count` of the points, after `skipped` unused places. Returns the panels, or NULL. */
static double *place_centres(fitd_run *run, const fitd_table *points, const double *gamma, const size_t *ids,
                             size_t count, size_t skipped, radial_centres *centres)
{
    size_t columns = points->columns, padded = radial_padded(skipped + count);
    double *panels = fitd_alloc_zero(run, padded, columns * sizeof(double));
    *centres = (radial_centres){padded, columns, gamma, points->levels, panels};
    for (size_t i = 0; panels && i < count && (i % RVM_TILE != 0 || fitd_check(run) == FITD_OK); i++)
        radial_place(panels, columns, skipped + i, fitd_row(points, ids ? ids[i] : i));
    return panels;
}

fitd_status basis_centres(fitd_run *run, fitd_table points, const double *gamma, radial_centres *centres)
{
    place_centres(run, &points, gamma, NULL, points.rows, 0, centres);
    return fitd_status_of(run);
}

fitd_status basis_open(fitd_run *run, const rvm_dictionary *dictionary, const size_t *ids, size_t count,
                       rvm_basis *basis)
{
    *basis = (rvm_basis){.dictionary = *dictionary, .size = count + 1, .stride = radial_padded(count + 2), .ids = ids};
    if (!dictionary->kernel->on_rows)
        return FITD_OK;
    double *panels = place_centres(run, &dictionary->centres, dictionary->gamma, ids, count, 1, &basis->centres);
    basis->norms = panels && dictionary->origin ? fitd_alloc(run, basis->stride, sizeof(double)) : NULL;
    if (basis->norms) {
        radial_place(panels, basis->centres.columns, 0, dictionary->origin);
        radial_chosen()->distances(&basis->centres, dictionary->origin, 1, basis->norms, 0);
    }
    return fitd_status_of(run);
}

static void evaluate(const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    basis->dictionary.kernel->evaluate(basis, rows, count, lines);
    for (double *line = lines; line < lines + count * basis->stride; line += basis->stride) {
        line[0] = 1;
        for (size_t m = basis->size; m < basis->stride; m++)
            line[m] = 0;
    }
}

fitd_status basis_evaluate(fitd_run *run, const rvm_basis *basis, const double *rows, size_t count, double *lines)
{
    size_t columns = basis->dictionary.centres.columns,
           step = RADIAL_PANEL + TERMS_BETWEEN_CHECKS / (basis->size * columns);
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
