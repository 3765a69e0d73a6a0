/* The Gram matrices [Φ t]ᵀ B [Φ t] of a working set, summed over fixed blocks of rows. Φ is held whole only
 * where several outputs would each evaluate it.
 *
 * For regression, B is the row weights and t the centred target. For classification they are those of the Gaussian
 * that matches the likelihood's slope and curvature at the scores f, for each output:
 *
 *     B = weight × p (1 − p),    t = f + (y − p) / (p (1 − p)).
 */
#include "rvm/solver/posterior.h"

#include <math.h>
#include <string.h>

#include "base/reduce.h"

enum {
    LEAST_BLOCK = 4 * RVM_TILE,
    MOST_BLOCKS = 16,
    PARTIAL_DOUBLES = 1 << 22, /* in all blocks' sums together, unless two blocks need more */
    EXACT_CELLS = 2048,        /* up to this many scores, no row is skipped */
};

/* A row whose residual is under this share of its output's mean is so sure of its class that it is skipped. With many
 * classes, or well separated ones, that is most rows. */
static const double NEGLIGIBLE = 1e-3;
static const double LEAST_CURVATURE = 1e-12;

typedef struct summing {
    const rvm_machine *machine;
    rvm_basis basis;
    fitd_blocks blocks;
    double *residuals;  /* classification: rows × outputs */
    double *thresholds; /* classification: for each output, the weighted residual under which a row is skipped */
    double *lines;      /* NULL, or Φ */
    size_t output;      /* the one that is being summed */
} summing;

typedef struct tile {
    size_t count;
    double root_weights[RVM_TILE], targets[RVM_TILE]; /* √B and t */
    double *inputs, *lines;
} tile;

static bool skips_rows(const rvm_rows *rows)
{
    return rows->classes && rows->count * rows->outputs > EXACT_CELLS;
}

double gram_resolution(const rvm_machine *machine)
{
    return skips_rows(&machine->rows) ? NEGLIGIBLE * (double)machine->posterior.count : 0;
}

static void gather(const summing *job, size_t row, tile *gathered)
{
    const rvm_rows *rows = &job->machine->rows;
    size_t cell = row * rows->outputs + job->output;
    double weight = rows->weights[row], target = rows->targets[cell];
    if (job->residuals) {
        double residual = job->residuals[cell], curvature = likelihood_of(rows)->curvature(target, residual);
        if (weight * (fabs(residual) + curvature) < job->thresholds[job->output])
            return;
        curvature = curvature > LEAST_CURVATURE ? curvature : LEAST_CURVATURE;
        weight *= curvature;
        target = job->machine->scores[cell] + residual / curvature;
    }
    size_t stride = job->basis.stride, columns = rows->columns;
    if (job->lines)
        memcpy(gathered->lines + gathered->count * stride, job->lines + row * stride, stride * sizeof(double));
    else
        memcpy(gathered->inputs + gathered->count * columns, rows_input(rows, row), columns * sizeof(double));
    gathered->root_weights[gathered->count] = sqrt(weight);
    gathered->targets[gathered->count++] = target;
}

static void add_tile(const rvm_basis *basis, const tile *gathered, double *sum)
{
    size_t side = basis->size + 1;
    for (size_t i = 0; i < gathered->count; i++) {
        double *line = gathered->lines + i * basis->stride;
        line[basis->size] = gathered->targets[i];
        if (gathered->root_weights[i] != 1)
            radial_chosen()->scale(line, basis->stride, gathered->root_weights[i]);
    }
    linalg_add_square(1, view_of(gathered->lines, gathered->count, side, basis->stride), view_dense(sum, side, side));
}

static fitd_status sum_block(fitd_run *scope, void *context, size_t block, void *scratch, double *sum)
{
    const summing *job = context;
    tile gathered = {.lines = scratch, .inputs = (double *)scratch + RVM_TILE * job->basis.stride};
    size_t row = fitd_block_begin(job->blocks, block), end = fitd_block_end(job->blocks, block);
    while (row < end && fitd_check(scope) == FITD_OK) {
        for (gathered.count = 0; row < end && gathered.count < RVM_TILE; row++)
            gather(job, row, &gathered);
        if (job->lines ||
            basis_evaluate(scope, &job->basis, gathered.inputs, gathered.count, gathered.lines) == FITD_OK)
            add_tile(&job->basis, &gathered, sum);
    }
    return fitd_status_of(scope);
}

static fitd_status find_residuals(fitd_run *scope, summing *job)
{
    const rvm_rows *rows = &job->machine->rows;
    size_t outputs = rows->outputs;
    job->residuals = fitd_alloc(scope, rows->count, outputs * sizeof(double));
    job->thresholds = fitd_alloc_zero(scope, outputs, sizeof(double));
    double share = skips_rows(rows) ? NEGLIGIBLE / rows->count : 0;
    for (size_t i = 0; i < rows->count && !fitd_failed(scope) && fitd_check(scope) == FITD_OK; i += LEAST_BLOCK) {
        size_t count = rows->count - i < LEAST_BLOCK ? rows->count - i : LEAST_BLOCK;
        likelihood_of(rows)->residuals(rows, i, count, job->machine->scores + i * outputs,
                                       job->residuals + i * outputs);
        for (size_t row = i; row < i + count; row++)
            for (size_t k = 0; k < outputs; k++)
                job->thresholds[k] += share * rows->weights[row] * fabs(job->residuals[row * outputs + k]);
    }
    return fitd_status_of(scope);
}

static fitd_status sum_output(fitd_run *scope, void *context, size_t output, void *scratch)
{
    (void)scratch;
    summing job = *(const summing *)context;
    size_t side = machine_side(job.machine), doubles = RVM_TILE * (job.basis.stride + job.machine->rows.columns);
    job.output = output;
    reduction plan = {job.blocks.count, side * side, doubles * sizeof(double), sum_block, .context = &job};
    if (reduce(scope, &plan, machine_gram(job.machine, output)) == FITD_OK)
        linalg_mirror(side, machine_gram(job.machine, output));
    return fitd_status_of(scope);
}

static fitd_status sum_all(fitd_run *scope, rvm_machine *machine)
{
    const rvm_rows *rows = &machine->rows;
    size_t outputs = rows->outputs, doubles = outputs * machine_side(machine) * machine_side(machine);
    size_t most = PARTIAL_DOUBLES / doubles + (outputs == 1 ? 2 : 1), enough = (MOST_BLOCKS + outputs - 1) / outputs;
    summing job = {.machine = machine, .blocks = fitd_cut(rows->count, LEAST_BLOCK, most < enough ? most : enough)};
    if (basis_open(scope, &machine->dictionary, machine->set.ids + 1, machine->set.size - 1, &job.basis) != FITD_OK)
        return fitd_status_of(scope);
    job.lines = outputs > 1 ? machine_reserve(machine, &machine->work, rows->count * job.basis.stride) : NULL;
    if (!machine_reserve(machine, &machine->gram, doubles) || fitd_failed(machine->run))
        return fitd_status_of(machine->run);
    fitd_table inputs = rows_matrix(rows);
    if ((job.lines && basis_table(scope, &job.basis, &inputs, job.lines) != FITD_OK) ||
        (!machine_is_gaussian(machine) && find_residuals(scope, &job) != FITD_OK) ||
        fitd_parallel(scope, outputs, 0, sum_output, &job) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t i = 0; machine_is_gaussian(machine) && i < rows->count; i++)
        machine->gram.values[doubles - 1] += rows->scatter[i];
    return FITD_OK;
}

fitd_status gram_update(rvm_machine *machine)
{
    fitd_run scope;
    fitd_scope_open(&scope, machine->run);
    return fitd_scope_close(&scope, sum_all(&scope, machine));
}
