/* The posterior and the evidence, from the Gram matrices alone. With N the total weight,
 *
 *     H = Φᵀ B Φ + diag(1 / v),    mean = H⁻¹ Φᵀ B t,    covariance = σ² H⁻¹,
 *     misfit E = tᵀ B t − meanᵀ H mean,
 *     log evidence = −½ (N log 2πσ² + E / σ² + log det H + Σ log v),    greatest at σ² = E / N.
 *
 * A target of 10⁶ ± 1 would lose twelve digits in E. So t is centred, and the bias's prior is centred on −offset. */
#include "rvm/solver/posterior.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

/* Each function adds at least this share of its own sum of squares to H's diagonal: some thousand times the rounding in
 * the Gram matrix. It keeps the noise of an exact target at about a millionth of its spread. */
static const double LEAST_RIDGE = 1e-12;
static const double LEAST_NOISE = 1e-14;        /* σ², where the target's variance is 1 */
static const double MOST_CLASS_VARIANCE = 1e10; /* a function may have no curvature to set a ridge by */

/* Re-estimation only ever shrinks a useless function's variance, so it is pruned when the data decides less than this
 * share of its weight and the evidence would rather be without it. */
static const double LEAST_DETERMINED = 1e-3;

double posterior_target(const rvm_machine *machine, size_t output, double *projections)
{
    size_t size = machine->set.size, side = size + 1;
    const double *gram = machine_gram(machine, output), *target = gram + size * side;
    double offset = machine->rows.offset, variance = machine->set.variances[0];
    memcpy(projections, target, size * sizeof(double));
    if (variance > 0) {
        projections[0] -= offset / variance;
        return target[size] + offset * offset / variance;
    }
    linalg_add_scaled(size, offset, gram, projections);
    return target[size] + offset * (2 * target[0] + offset * gram[0]);
}

typedef struct solving {
    rvm_machine *machine;
    double log_determinants[FITD_RVM_MAX_CLASSES]; /* NaN where H is singular */
} solving;

static fitd_status solve_output(fitd_run *scope, void *context, size_t output, void *scratch)
{
    (void)scope;
    solving *job = context;
    rvm_machine *machine = job->machine;
    rvm_posterior *posterior = &machine->posterior;
    size_t count = posterior->count, *slots = posterior->slots, side = machine_side(machine);
    double *factor = machine_factor(machine, output), *projections = scratch, *means = projections + side;
    double misfit = posterior_target(machine, output, projections);
    for (size_t a = 0; a < count; a++) {
        const double *line = machine_gram(machine, output) + slots[a] * side;
        for (size_t b = 0; b <= a; b++)
            factor[a * count + b] = line[slots[b]];
        factor[a * count + a] += 1 / machine->set.variances[slots[a]];
        means[a] = projections[slots[a]];
    }
    job->log_determinants[output] = linalg_cholesky(count, factor) ? linalg_log_determinant(count, factor) : NAN;
    if (isnan(job->log_determinants[output]))
        return FITD_OK;
    linalg_solve_factored(count, factor, means);
    for (size_t a = 0; a < count; a++) {
        misfit -= means[a] * projections[slots[a]];
        posterior->means[slots[a] * machine->rows.outputs + output] = means[a] + (slots[a] ? 0 : machine->rows.offset);
    }
    if (machine_is_gaussian(machine))
        posterior->misfit = fmax(misfit, 0);
    return FITD_OK;
}

fitd_status posterior_update(rvm_machine *machine, bool *regular)
{
    rvm_posterior *posterior = &machine->posterior;
    size_t outputs = machine->rows.outputs;
    double log_variances = 0;
    posterior->count = 0;
    for (size_t slot = 0; slot < machine->set.size; slot++) {
        if (machine->set.variances[slot] > 0) {
            posterior->slots[posterior->count++] = slot;
            log_variances += log(machine->set.variances[slot]);
        }
    }
    memset(posterior->means, 0, machine->set.size * outputs * sizeof(double));
    solving job = {.machine = machine};
    *regular = false;
    if (!machine_reserve(machine, &posterior->factors, outputs * posterior->count * posterior->count) ||
        fitd_parallel(machine->run, outputs, 2 * machine_side(machine) * sizeof(double), solve_output, &job) != FITD_OK)
        return fitd_status_of(machine->run);
    posterior->complexity = 0;
    for (size_t k = 0; k < outputs; k++)
        posterior->complexity += job.log_determinants[k] + log_variances;
    *regular = isfinite(posterior->complexity) && isfinite(posterior->misfit);
    return FITD_OK;
}

double posterior_noise(const rvm_machine *machine, double misfit)
{
    if (!machine_is_gaussian(machine))
        return machine->complexity_share;
    return machine->fixed_noise > 0 ? machine->fixed_noise : fmax(misfit / machine->total_weight, LEAST_NOISE);
}

double posterior_evidence(const rvm_machine *machine)
{
    const rvm_posterior *posterior = &machine->posterior;
    if (!machine_is_gaussian(machine))
        return machine->log_joint - machine->complexity_share * posterior->complexity / 2;
    double noise = posterior_noise(machine, posterior->misfit);
    return -(machine->total_weight * log(2 * M_PI * noise) + posterior->misfit / noise + posterior->complexity) / 2;
}

double posterior_user_evidence(const rvm_machine *machine)
{
    return posterior_evidence(machine) - machine->total_weight * log(machine->rows.scale);
}

double posterior_ceiling(const rvm_machine *machine, size_t slot)
{
    /* The bias is factorised first, and so needs no ridge. It must be free to carry any offset. */
    if (slot == 0 && machine_is_gaussian(machine))
        return INFINITY;
    double squares = 0;
    for (size_t k = 0; k < machine->rows.outputs; k++)
        squares = fmax(squares, machine_gram(machine, k)[slot * (machine_side(machine) + 1)]);
    double ceiling = 1 / (LEAST_RIDGE * squares);
    return machine_is_gaussian(machine) ? ceiling : fmin(ceiling, MOST_CLASS_VARIANCE);
}

/* Inverts an output's factor, and leaves the diagonal of H⁻¹ in its first row. */
static fitd_status invert_output(fitd_run *scope, void *context, size_t output, void *scratch)
{
    (void)scope, (void)scratch;
    const rvm_machine *machine = context;
    size_t count = machine->posterior.count;
    double *inverse = machine_factor(machine, output);
    linalg_invert_lower(count, inverse);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b <= a; b++)
            inverse[b] = (a ? inverse[b] : 0) + inverse[a * count + b] * inverse[a * count + b];
    return FITD_OK;
}

/* For the active function at `place`, summed over the outputs: γ = 1 − α Σᵢᵢ, and the squared weight. */
static void measure(const rvm_machine *machine, size_t place, double *determined, double *squares)
{
    size_t slot = machine->posterior.slots[place], outputs = machine->rows.outputs;
    const double *weights = machine->set.weights + slot * outputs;
    *determined = 0;
    *squares = linalg_dot(outputs, weights, weights);
    for (size_t k = 0; k < outputs; k++)
        *determined += 1 - machine_factor(machine, k)[place] / machine->set.variances[slot];
}

/* Bishop 7.88: the sum of squared residuals over N − Σ γ. */
static double reestimated_noise(const rvm_machine *machine)
{
    const rvm_posterior *posterior = &machine->posterior;
    double residual = posterior->misfit, freedom = machine->total_weight, determined, squares;
    for (size_t a = 0; a < posterior->count; a++) {
        measure(machine, a, &determined, &squares);
        residual -= squares / machine->set.variances[posterior->slots[a]];
        freedom -= determined;
    }
    bool usable = residual > 0 && freedom > 0;
    return posterior_noise(machine, usable ? residual / freedom * machine->total_weight : posterior->misfit);
}

fitd_status posterior_reestimate(rvm_machine *machine)
{
    if (fitd_parallel(machine->run, machine->rows.outputs, 0, invert_output, machine) != FITD_OK)
        return fitd_status_of(machine->run);
    double noise = reestimated_noise(machine), determined, squares;
    for (size_t a = 0; a < machine->posterior.count; a++) {
        size_t slot = machine->posterior.slots[a];
        measure(machine, a, &determined, &squares);
        double *variance = &machine->set.variances[slot], next = squares / (noise * determined);
        bool useless = !(determined > 0) || (determined < LEAST_DETERMINED && next < *variance * (1 - determined)) ||
                       next * determined < *variance * LEAST_RIDGE;
        *variance = useless ? 0 : fmin(next, posterior_ceiling(machine, slot));
    }
    return FITD_OK;
}
