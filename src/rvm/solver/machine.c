/* The bookkeeping of a machine's working set. */
#include "rvm/solver/machine.h"

#include <string.h>

fitd_status machine_open(fitd_run *run, const rvm_rows *rows, const rvm_dictionary *dictionary, size_t capacity,
                         rvm_machine *machine)
{
    size_t line = rows->outputs * sizeof(double);
    *machine = (rvm_machine){
        .run = run,
        .rows = *rows,
        .dictionary = *dictionary,
        .capacity = capacity,
        .set = {.size = 1,
                .ids = fitd_alloc_zero(run, capacity, sizeof(size_t)),
                .variances = fitd_alloc_zero(run, capacity, sizeof(double)),
                .weights = fitd_alloc_zero(run, capacity, line)},
        .posterior = {.slots = fitd_alloc(run, capacity, sizeof(size_t)), .means = fitd_alloc(run, capacity, line)},
        .scores = fitd_alloc_zero(run, rows->count, line),
    };
    return fitd_status_of(run);
}

double *machine_reserve(rvm_machine *machine, rvm_buffer *buffer, size_t count)
{
    if (!buffer->values || count > buffer->capacity) {
        fitd_free(buffer->values);
        buffer->capacity = count + count / 4;
        buffer->values = fitd_alloc(machine->run, buffer->capacity, sizeof(double));
    }
    return buffer->values;
}

void machine_append(rvm_machine *machine, size_t id)
{
    rvm_working_set *set = &machine->set;
    size_t outputs = machine->rows.outputs;
    set->ids[set->size] = id;
    set->variances[set->size] = 0;
    memset(set->weights + set->size++ * outputs, 0, outputs * sizeof(double));
}

void machine_compact(rvm_machine *machine, const bool *wanted)
{
    rvm_working_set *set = &machine->set;
    size_t outputs = machine->rows.outputs, side = machine_side(machine), size = 0;
    size_t *kept = machine->posterior.slots;
    for (size_t slot = 0; slot < set->size; slot++) {
        if (slot > 0 && set->variances[slot] == 0 && !(wanted && wanted[slot]))
            continue;
        set->ids[size] = set->ids[slot];
        set->variances[size] = set->variances[slot];
        memmove(set->weights + size * outputs, set->weights + slot * outputs, outputs * sizeof(double));
        kept[size++] = slot;
    }
    /* Each entry moves toward the front, so the matrices shrink in place. */
    double *to = machine->gram.values;
    for (size_t k = 0; size < set->size && k < outputs; k++) {
        for (size_t a = 0; a <= size; a++) {
            const double *from = machine_gram(machine, k) + (a < size ? kept[a] : side - 1) * side;
            for (size_t b = 0; b < size; b++)
                *to++ = from[kept[b]];
            *to++ = from[side - 1];
        }
    }
    set->size = size;
}

fitd_status machine_active(fitd_run *scope, const rvm_machine *machine, rvm_basis *basis, matrix_view *weights)
{
    const rvm_working_set *set = &machine->set;
    size_t outputs = machine->rows.outputs, size = 0;
    size_t *ids = fitd_alloc(scope, set->size, sizeof *ids);
    double *values = fitd_alloc(scope, set->size, outputs * sizeof(double));
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    for (size_t slot = 0; slot < set->size; slot++) {
        if (slot > 0 && set->variances[slot] == 0)
            continue;
        ids[size] = set->ids[slot];
        memcpy(values + size++ * outputs, set->weights + slot * outputs, outputs * sizeof(double));
    }
    values[0] -= machine->rows.offset;
    *weights = view_dense(values, size, outputs);
    return basis_open(scope, &machine->dictionary, ids + 1, size - 1, basis);
}

fitd_status machine_score(rvm_machine *machine)
{
    fitd_run scope;
    fitd_scope_open(&scope, machine->run);
    fitd_table inputs = rows_matrix(&machine->rows);
    rvm_basis basis;
    matrix_view weights;
    fitd_status status = machine_active(&scope, machine, &basis, &weights);
    if (status == FITD_OK)
        status = basis_scores(&scope, &basis, &inputs, weights, machine->scores);
    return fitd_scope_close(&scope, status);
}
