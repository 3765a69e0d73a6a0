/* The Gram matrix swept on the active functions.
 *
 * With U = L⁻¹ [−I  G(active, pruned)], the tableau is T = G(pruned, pruned) − UᵀU. Adding, re-estimating and deleting
 * a function are then one and the same rank-one change: with x its column of T, divided by v if it is active, and f = 1
 * + (v′ − v) S,
 *
 *     T −= (v′ − v) / f × x xᵀ,
 *
 * after which its own row and column are set anew. Unlike products with H⁻¹, this stays accurate with wide kernels,
 * whose functions are nearly dependent. Only the diagonal and the target's column are changed at once; the rest of a
 * change is kept as a vector until some column is wanted. */
#include "rvm/solver/tableau.h"

#include <string.h>

#include "rvm/solver/posterior.h"

/* Fills `lines`, a row for each active function, with what L⁻¹ turns into U. The target's column is the last. */
static void lay_out(const rvm_machine *machine, size_t output, const double *projections, double *lines)
{
    const rvm_posterior *posterior = &machine->posterior;
    size_t side = machine_side(machine);
    for (size_t a = 0; a < posterior->count; a++) {
        double *line = lines + a * side;
        memcpy(line, machine_gram(machine, output) + posterior->slots[a] * side, side * sizeof(double));
        for (size_t b = 0; b < posterior->count; b++)
            line[posterior->slots[b]] = a == b ? -1 : 0;
        line[side - 1] = projections[posterior->slots[a]];
    }
}

static fitd_status open_sheet(fitd_run *scope, void *context, size_t output, void *scratch)
{
    (void)scratch;
    rvm_tableau *tableau = context;
    const rvm_machine *machine = tableau->machine;
    const rvm_posterior *posterior = &machine->posterior;
    rvm_sheet *sheet = &tableau->sheets[output];
    size_t size = machine->set.size, side = size + 1, count = posterior->count;
    double *last = sheet->base + size * side;
    memcpy(sheet->base, machine_gram(machine, output), size * side * sizeof(double));
    last[size] = posterior_target(machine, output, last);
    lay_out(machine, output, last, sheet->updates);
    for (size_t i = 0; i < side; i++) {
        if (i < size && machine->set.variances[i] > 0)
            memset(sheet->base + i * side, 0, side * sizeof(double));
        for (size_t a = 0; a < count; a++)
            sheet->base[i * side + posterior->slots[a]] = 0;
    }
    matrix_view lines = view_dense(sheet->updates, count, side);
    linalg_solve_lower(view_dense(machine_factor(machine, output), count, count), lines);
    if (fitd_check(scope) != FITD_OK)
        return fitd_status_of(scope);
    linalg_add_square(-1, lines, view_dense(sheet->base, side, side));
    for (size_t i = 0; i < size; i++) {
        sheet->diagonal[i] = sheet->base[i * side + i];
        sheet->target[i] =
            machine->set.variances[i] > 0 ? posterior->means[i * machine->rows.outputs + output] : last[i];
    }
    return FITD_OK;
}

fitd_status tableau_open(rvm_machine *machine, size_t most_changes, rvm_tableau *tableau)
{
    size_t side = machine_side(machine), count = machine->posterior.count;
    size_t lines = most_changes > count ? most_changes : count;
    size_t each = radial_padded((side + lines + 3) * side + 2 * most_changes);
    double *memory = machine_reserve(machine, &machine->work, machine->rows.outputs * each);
    if (!memory)
        return fitd_status_of(machine->run);
    tableau->machine = machine;
    tableau->changes = 0;
    tableau->most_changes = most_changes;
    tableau->active = count;
    tableau->misfit = machine->posterior.misfit;
    for (size_t k = 0; k < machine->rows.outputs; k++) {
        double *base = memory + k * each, *vectors = base + (side + lines) * side;
        tableau->sheets[k] = (rvm_sheet){.base = base,
                                         .updates = base + side * side,
                                         .diagonal = vectors,
                                         .target = vectors + side,
                                         .column = vectors + 2 * side,
                                         .strengths = vectors + 3 * side,
                                         .mixture = vectors + 3 * side + most_changes};
    }
    return fitd_parallel(machine->run, machine->rows.outputs, 0, open_sheet, tableau);
}

typedef struct loading {
    rvm_tableau *tableau;
    size_t slot;
    fitd_blocks blocks; /* of outputs */
} loading;

static fitd_status load_sheets(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scope, (void)scratch;
    const loading *job = context;
    size_t size = job->tableau->machine->set.size, side = size + 1, changes = job->tableau->changes, slot = job->slot;
    for (size_t k = fitd_block_begin(job->blocks, index); k < fitd_block_end(job->blocks, index); k++) {
        rvm_sheet *sheet = &job->tableau->sheets[k];
        memcpy(sheet->column, sheet->base + slot * side, slot * sizeof(double));
        for (size_t i = slot; i < size; i++)
            sheet->column[i] = sheet->base[i * side + slot];
        for (size_t r = 0; r < changes; r++)
            sheet->mixture[r] = -sheet->strengths[r] * sheet->updates[r * side + slot];
        linalg_product(view_of(sheet->updates, changes, size, side), true, view_dense(sheet->mixture, changes, 1), 1,
                       view_dense(sheet->column, size, 1));
    }
    return FITD_OK;
}

void tableau_load(rvm_tableau *tableau, size_t slot)
{
    enum { TERMS_IN_A_TASK = 1 << 17 };
    rvm_machine *machine = tableau->machine;
    size_t sheets = 1 + TERMS_IN_A_TASK / (machine->set.size * (tableau->changes + 16));
    loading job = {tableau, slot, fitd_cut(machine->rows.outputs, sheets, FITD_RVM_MAX_CLASSES)};
    fitd_parallel(machine->run, job.blocks.count, 0, load_sheets, &job);
}

/* Returns the fall in the misfit. */
static double change_sheet(rvm_sheet *sheet, size_t size, size_t changes, size_t slot, double before, double after)
{
    size_t side = size + 1;
    rvm_influence own = tableau_influence(before, sheet->diagonal[slot], sheet->target[slot]);
    double growth = own.slack + after * own.sparsity, strength = (after - before) / growth;
    double to_update = before > 0 ? 1 / before : 1, to_column = (after > 0 ? after : 1) / growth;
    double *update = sheet->updates + changes * side;
    for (size_t i = 0; i < size; i++) {
        update[i] = sheet->column[i] * to_update;
        sheet->diagonal[i] -= strength * update[i] * update[i];
        sheet->target[i] -= strength * update[i] * own.quality;
        sheet->base[i < slot ? slot * side + i : i * side + slot] = update[i] * to_column;
    }
    sheet->strengths[changes] = strength;
    for (size_t r = 0; r <= changes; r++)
        sheet->updates[r * side + slot] = 0;
    sheet->diagonal[slot] = sheet->base[slot * side + slot] = (after > 0 ? -own.slack : own.sparsity) * to_column;
    sheet->target[slot] = own.quality * to_column;
    return strength * own.quality * own.quality;
}

void tableau_change(rvm_tableau *tableau, size_t slot, double variance)
{
    rvm_working_set *set = &tableau->machine->set;
    double before = set->variances[slot];
    for (size_t k = 0; k < tableau->machine->rows.outputs; k++)
        tableau->misfit -= change_sheet(&tableau->sheets[k], set->size, tableau->changes, slot, before, variance);
    tableau->changes++;
    tableau->active += (variance > 0) - (before > 0);
    set->variances[slot] = variance;
}
