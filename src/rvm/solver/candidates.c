/* Drawing candidates.
 *
 * Radial functions are drawn in turn evenly, by squared residual, and by its fourth power, so that detail which few
 * rows show is found however many rows there are. Columns are taken by their correlation with the residuals. */
#include "rvm/solver/candidates.h"

#include <math.h>

enum { TRIES_PER_CANDIDATE = 3, ROWS_BETWEEN_CHECKS = 1024, SPREAD_ROWS = 32 };

/* Two centres give all but the same function if their Σ γ (x − z)² is under NEAR, and under NEAR_SHARE of its usual
 * value between rows. That is common with few columns, so one draw takes only the first of them. */
static const double NEAR = 0.01, NEAR_SHARE = 0.002;

/* The function of a lone row is the bias over again. */
size_t candidates_count(const rvm_rows *rows, const rvm_dictionary *dictionary)
{
    if (!dictionary->kernel->on_rows)
        return dictionary->term_count;
    return rows->count > 1 ? rows->count : 0;
}

static size_t id_count(const rvm_machine *machine)
{
    return candidates_count(&machine->rows, &machine->dictionary);
}

/* For each id, whether it is in the working set. */
static bool *mark_taken(fitd_run *run, const rvm_machine *machine)
{
    bool *taken = fitd_alloc_zero(run, id_count(machine), sizeof *taken);
    for (size_t slot = 1; taken && slot < machine->set.size; slot++)
        taken[machine->set.ids[slot]] = true;
    return taken;
}

fitd_status candidates_add_all(rvm_machine *machine)
{
    bool *taken = mark_taken(machine->run, machine);
    for (size_t id = 0; taken && id < id_count(machine); id++)
        if (!taken[id])
            machine_append(machine, id);
    fitd_free(taken);
    return fitd_status_of(machine->run);
}

/* Σ γ (x − z)² between two rows, or some value past `enough`. */
static double distance_between(const rvm_machine *machine, size_t first, size_t second, double enough)
{
    const double *x = rows_input(&machine->rows, first), *z = rows_input(&machine->rows, second);
    double sum = 0;
    for (size_t j = 0; j < machine->rows.columns && sum < enough; j++)
        sum += column_distance(&machine->dictionary.centres, machine->dictionary.gamma, j, x, z);
    return sum;
}

static double nearness(const rvm_machine *machine)
{
    size_t pairs = machine->rows.count - 1 < SPREAD_ROWS ? machine->rows.count - 1 : SPREAD_ROWS;
    double sum = 0;
    for (size_t i = 0; i < pairs; i++)
        sum += distance_between(machine, i, i + 1, INFINITY);
    return fmin(NEAR, NEAR_SHARE * sum / pairs);
}

static fitd_status draw_rows(fitd_run *scope, rvm_machine *machine, const double *residuals, bool *taken, size_t most,
                             random_stream *stream)
{
    const rvm_rows *rows = &machine->rows;
    double *squares = fitd_alloc(scope, rows->count, 2 * sizeof(double)), near = nearness(machine);
    if (!squares)
        return fitd_status_of(scope);
    double *fourths = squares + rows->count;
    for (size_t i = 0; i < rows->count; i++) {
        double square = 0;
        for (size_t cell = i * rows->outputs; cell < (i + 1) * rows->outputs; cell++)
            square += rows->weights[i] * residuals[cell] * residuals[cell];
        squares[i] = (i ? squares[i - 1] : 0) + square;
        fourths[i] = (i ? fourths[i - 1] : 0) + square * square;
    }
    rvm_working_set *set = &machine->set;
    size_t first = set->size;
    for (size_t try = 0; try < TRIES_PER_CANDIDATE * most && set->size < first + most; try++) {
        if (fitd_check(scope) != FITD_OK)
            return fitd_status_of(scope);
        size_t row = try % 3 == 0 ? random_below(stream, rows->count)
                                  : random_choice(stream, rows->count, try % 3 == 1 ? squares : fourths);
        for (size_t slot = first; slot < set->size && !taken[row]; slot++)
            taken[row] = distance_between(machine, row, set->ids[slot], near) < near;
        if (!taken[row])
            machine_append(machine, row);
        taken[row] = true;
    }
    return FITD_OK;
}

static fitd_status draw_columns(fitd_run *scope, rvm_machine *machine, const double *residuals, bool *taken,
                                size_t most)
{
    const rvm_rows *rows = &machine->rows;
    const rvm_term *terms = machine->dictionary.terms;
    size_t columns = id_count(machine), outputs = rows->outputs;
    double *products = fitd_alloc_zero(scope, outputs, columns * sizeof(double));
    double *line = fitd_alloc(scope, columns, sizeof(double));
    for (size_t i = 0; i < rows->count && !fitd_failed(scope) && fitd_check(scope) == FITD_OK; i++) {
        for (size_t j = 0; j < columns; j++)
            line[j] = taken[j] ? 0 : (term_input(&terms[j], rows_input(rows, i)) - terms[j].mean) / terms[j].scale;
        for (size_t k = 0; k < outputs; k++)
            linalg_add_scaled(columns, rows->weights[i] * residuals[i * outputs + k], line, products + k * columns);
    }
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    for (size_t j = 0; j < columns; j++) {
        line[j] = 0;
        for (size_t k = 0; k < outputs; k++)
            line[j] += products[k * columns + j] * products[k * columns + j];
    }
    for (size_t drawn = 0; drawn < most; drawn++) {
        size_t best = FITD_NONE;
        for (size_t j = 0; j < columns; j++)
            if (!taken[j] && (best == FITD_NONE || line[j] > line[best]))
                best = j;
        if (best == FITD_NONE)
            break;
        machine_append(machine, best);
        taken[best] = true;
    }
    return FITD_OK;
}

static fitd_status draw(fitd_run *scope, rvm_machine *machine, size_t most, random_stream *stream)
{
    const rvm_rows *rows = &machine->rows;
    bool *taken = mark_taken(scope, machine);
    double *residuals = fitd_alloc(scope, rows->count, rows->outputs * sizeof(double));
    for (size_t i = 0; i < rows->count && !fitd_failed(scope) && fitd_check(scope) == FITD_OK; i += ROWS_BETWEEN_CHECKS)
        likelihood_of(rows)->residuals(rows, i,
                                       rows->count - i < ROWS_BETWEEN_CHECKS ? rows->count - i : ROWS_BETWEEN_CHECKS,
                                       machine->scores + i * rows->outputs, residuals + i * rows->outputs);
    if (fitd_failed(scope))
        return fitd_status_of(scope);
    return machine->dictionary.kernel->on_rows ? draw_rows(scope, machine, residuals, taken, most, stream)
                                               : draw_columns(scope, machine, residuals, taken, most);
}

fitd_status candidates_draw(rvm_machine *machine, size_t most, random_stream *stream)
{
    fitd_run scope;
    fitd_scope_open(&scope, machine->run);
    return fitd_scope_close(&scope, draw(&scope, machine, most, stream));
}
