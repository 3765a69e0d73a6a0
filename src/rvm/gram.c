/* The Gram matrices [Φ t]ᵀ B [Φ t] of a pool, summed over fixed blocks of rows. Φ is held whole only
 * where several outputs would each evaluate it.
 *
 * For regression, B is the row weights and t the centred target. For classification they are those of the Gaussian
 * that matches the likelihood's slope and curvature at the scores f, for each output:
 *
 *     B = weight × p (1 − p),    t = f + (y − p) / (p (1 − p)).
 */
#include "rvm/gram.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "rvm/link.h"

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
    double *partials;   /* for each output, the sums of its blocks but the first */
} summing;

typedef struct tile {
    size_t count;
    double roots[RVM_TILE], targets[RVM_TILE]; /* √B and t */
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

static double *sum_of(const summing *job, size_t output, size_t block)
{
    size_t side = machine_side(job->machine);
    if (block == 0)
        return machine_gram(job->machine, output);
    return job->partials + (output * (job->blocks.count - 1) + block - 1) * side * side;
}

static void gather(const summing *job, size_t row, size_t output, tile *gathered)
{
    const rvm_rows *rows = &job->machine->rows;
    size_t cell = row * rows->outputs + output;
    double weight = rows->weights[row], target = rows->targets[cell];
    if (rows->classes) {
        double residual = job->residuals[cell], probability = target - residual;
        double curvature = probability * (1 - probability);
        if (weight * (fabs(residual) + curvature) < job->thresholds[output])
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
    gathered->roots[gathered->count] = sqrt(weight);
    gathered->targets[gathered->count++] = target;
}

static void add_tile(const rvm_basis *basis, const tile *gathered, double *sum)
{
    size_t side = basis->size + 1;
    for (size_t i = 0; i < gathered->count; i++) {
        double *line = gathered->lines + i * basis->stride;
        line[basis->size] = gathered->targets[i];
        if (gathered->roots[i] != 1)
            radial_chosen()->scale(line, basis->stride, gathered->roots[i]);
    }
    linalg_add_square(1, view_of(gathered->lines, gathered->count, side, basis->stride), view_dense(sum, side, side));
}

static fitd_status sum_block(fitd_run *scope, void *context, size_t index, void *scratch)
{
    const summing *job = context;
    size_t output = index / job->blocks.count, block = index % job->blocks.count, side = job->basis.size + 1;
    double *sum = memset(sum_of(job, output, block), 0, side * side * sizeof(double));
    tile gathered = {.lines = scratch, .inputs = (double *)scratch + RVM_TILE * job->basis.stride};
    size_t row = fitd_block_begin(job->blocks, block), end = fitd_block_end(job->blocks, block);
    while (row < end && fitd_check(scope) == FITD_OK) {
        for (gathered.count = 0; row < end && gathered.count < RVM_TILE; row++)
            gather(job, row, output, &gathered);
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
        link_residuals(rows, i, count, job->machine->scores + i * outputs, job->residuals + i * outputs);
        for (size_t row = i; row < i + count; row++)
            for (size_t k = 0; k < outputs; k++)
                job->thresholds[k] += share * rows->weights[row] * fabs(job->residuals[row * outputs + k]);
    }
    return fitd_status_of(scope);
}

static fitd_status sum_all(fitd_run *scope, summing *job)
{
    const rvm_machine *machine = job->machine;
    const rvm_rows *rows = &machine->rows;
    size_t side = machine_side(machine);
    fitd_table inputs = rows_matrix(rows);
    if ((job->lines && basis_table(scope, &job->basis, &inputs, job->lines) != FITD_OK) ||
        (rows->classes && find_residuals(scope, job) != FITD_OK) ||
        fitd_parallel(scope, rows->outputs * job->blocks.count,
                      RVM_TILE * (job->basis.stride + rows->columns) * sizeof(double), sum_block, job) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t k = 0; k < rows->outputs; k++) {
        for (size_t block = 1; block < job->blocks.count; block++)
            linalg_add_scaled(side * side, 1, sum_of(job, k, block), machine_gram(machine, k));
        linalg_mirror(side, machine_gram(machine, k));
    }
    for (size_t i = 0; rows->classes == 0 && i < rows->count; i++)
        machine->gram.values[side * side - 1] += rows->scatter[i];
    return FITD_OK;
}

fitd_status gram_update(rvm_machine *machine)
{
    size_t outputs = machine->rows.outputs, doubles = outputs * machine_side(machine) * machine_side(machine);
    size_t most = PARTIAL_DOUBLES / doubles + (outputs == 1 ? 2 : 1), enough = (MOST_BLOCKS + outputs - 1) / outputs;
    summing job = {.machine = machine,
                   .blocks = fitd_cut(machine->rows.count, LEAST_BLOCK, most < enough ? most : enough)};
    fitd_run scope;
    fitd_scope_open(&scope, machine->run);
    if (basis_open(&scope, &machine->dictionary, machine->pool.ids + 1, machine->pool.size - 1, &job.basis) != FITD_OK)
        return fitd_scope_close(&scope, fitd_status_of(&scope));
    size_t table = outputs > 1 ? machine->rows.count * job.basis.stride : 0;
    double *memory = machine_room(machine, &machine->work, table + (job.blocks.count - 1) * doubles);
    if (!memory || !machine_room(machine, &machine->gram, doubles))
        return fitd_scope_close(&scope, fitd_status_of(machine->run));
    job.lines = table ? memory : NULL;
    job.partials = memory + table;
    return fitd_scope_close(&scope, sum_all(&scope, &job));
}
