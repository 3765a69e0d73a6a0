/* The mode of the log-likelihood less Σ w² / 2v, whose gradient is Φᵀ (weight × (y − p)) − w / v.
 *
 * Newton's method would need a new Gram matrix for each step, and for K classes one K times as wide. Instead the
 * posterior that is already there preconditions L-BFGS, whose steps cost two thin products each. */
#include "rvm/solver/posterior.h"

#include <math.h>
#include <string.h>

#include "base/reduce.h"
#include "rvm/solver/quasi_newton.h"

enum { MOST_STEPS = 200, MOST_BLOCKS = 32, LEAST_BLOCK = 4 * RVM_TILE };

typedef struct finder {
    rvm_machine *machine;
    rvm_basis basis;
    size_t skipped; /* 1 if the bias, which opens every line of the basis, is pruned */
    size_t count, outputs;
    fitd_blocks blocks;
    double *lines; /* the basis on every row */
    const double *weights;
    double *sums;   /* the gradient, and then the value */
    double *vector; /* scratch, for each function */
} finder;

static fitd_status sum_block(fitd_run *scope, void *context, size_t index, void *residuals, double *sums)
{
    const finder *self = context;
    const rvm_rows *rows = &self->machine->rows;
    size_t outputs = self->outputs, size = self->count * outputs, end = fitd_block_end(self->blocks, index);
    for (size_t i = fitd_block_begin(self->blocks, index); i < end && fitd_check(scope) == FITD_OK; i += RVM_TILE) {
        size_t count = end - i < RVM_TILE ? end - i : RVM_TILE;
        double *lines = self->lines + i * self->basis.stride, *scores = self->machine->scores + i * outputs;
        matrix_view design = view_of(lines + self->skipped, count, self->count, self->basis.stride);
        matrix_view slopes = view_dense(residuals, count, outputs);
        linalg_product(design, false, view_dense(self->weights, self->count, outputs), 0,
                       view_dense(scores, count, outputs));
        sums[size] += likelihood_of(rows)->residuals(rows, i, count, scores, residuals);
        for (size_t row = 0; row < count; row++)
            for (size_t k = 0; k < outputs; k++)
                slopes.values[row * outputs + k] *= rows->weights[i + row];
        linalg_product(design, true, slopes, 1, view_dense(sums, self->count, outputs));
    }
    return fitd_status_of(scope);
}

static fitd_status evaluate(fitd_run *run, void *context, const double *weights, double *value, double *gradient)
{
    finder *self = context;
    const rvm_machine *machine = self->machine;
    size_t size = self->count * self->outputs;
    self->weights = weights;
    double *sums = self->sums;
    sums[size] = 0;
    for (size_t cell = 0; cell < size; cell++) {
        sums[cell] = -weights[cell] / machine->set.variances[machine->posterior.slots[cell / self->outputs]];
        sums[size] += sums[cell] * weights[cell] / 2;
    }
    reduction plan = {self->blocks.count, size + 1,        RVM_TILE * self->outputs * sizeof(double),
                      sum_block,          .context = self, .onto = true};
    fitd_status status = reduce(run, &plan, sums);
    memcpy(gradient, sums, size * sizeof(double));
    *value = sums[size];
    return status;
}

/* A softmax ignores what all classes share, so at the mode each function's weights sum to 0. */
static void centre_classes(const finder *self, double *weights)
{
    for (size_t a = 0; self->outputs > 1 && a < self->count; a++) {
        double *line = weights + a * self->outputs, sum = 0;
        for (size_t k = 0; k < self->outputs; k++)
            sum += line[k];
        for (size_t k = 0; k < self->outputs; k++)
            line[k] -= sum / self->outputs;
    }
}

static void precondition(void *context, double *weights)
{
    const finder *self = context;
    for (size_t k = 0; k < self->outputs; k++) {
        for (size_t a = 0; a < self->count; a++)
            self->vector[a] = weights[a * self->outputs + k];
        linalg_solve_factored(self->count, machine_factor(self->machine, k), self->vector);
        for (size_t a = 0; a < self->count; a++)
            weights[a * self->outputs + k] = self->vector[a];
    }
    centre_classes(self, weights);
}

static fitd_status find(fitd_run *scope, finder *self, double tolerance)
{
    rvm_machine *machine = self->machine;
    const rvm_posterior *posterior = &machine->posterior;
    size_t outputs = self->outputs, size = self->count * outputs, line = outputs * sizeof(double);
    double *weights = fitd_alloc(scope, size, sizeof(double));
    self->sums = fitd_alloc(scope, size + 1, sizeof(double));
    self->vector = fitd_alloc(scope, self->count, sizeof(double));
    matrix_view unused;
    if (fitd_failed(scope) || machine_active(scope, machine, &self->basis, &unused) != FITD_OK)
        return fitd_status_of(scope);
    self->lines = machine_reserve(machine, &machine->work, machine->rows.count * self->basis.stride);
    if (!self->lines)
        return fitd_status_of(machine->run);
    fitd_table inputs = rows_matrix(&machine->rows);
    if (basis_table(scope, &self->basis, &inputs, self->lines) != FITD_OK)
        return fitd_status_of(scope);

    /* The Gaussian's mean is one Newton step from the last mode. */
    for (size_t a = 0; a < self->count; a++)
        memcpy(weights + a * outputs, posterior->means + posterior->slots[a] * outputs, line);
    centre_classes(self, weights);
    smooth_function log_joint = {size, evaluate, precondition, self, INFINITY, tolerance, MOST_STEPS};
    if (quasi_newton_maximise(scope, &log_joint, weights, &machine->log_joint) != FITD_OK)
        return fitd_status_of(scope);
    memset(machine->set.weights, 0, machine->set.size * line);
    for (size_t a = 0; a < self->count; a++)
        memcpy(machine->set.weights + posterior->slots[a] * outputs, weights + a * outputs, line);
    return FITD_OK;
}

fitd_status mode_find(rvm_machine *machine, double tolerance)
{
    finder self = {.machine = machine,
                   .skipped = machine->set.variances[0] == 0,
                   .count = machine->posterior.count,
                   .outputs = machine->rows.outputs,
                   .blocks = fitd_cut(machine->rows.count, LEAST_BLOCK, MOST_BLOCKS)};
    fitd_run scope;
    fitd_scope_open(&scope, machine->run);
    return fitd_scope_close(&scope, find(&scope, &self, tolerance));
}
