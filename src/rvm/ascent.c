/* Iterating on one pool.
 *
 * A sequential iteration is many steps on the tableau, and then a fresh factorisation to see what they really gained.
 * They can fall short: by rounding when the target is almost exact, and for classification because the steps take the
 * likelihood to be Gaussian. The iteration is then undone, and the next is allowed fewer steps.
 *
 * For classification the gain is judged with the curvature B held at the old mode, as the steps themselves hold it. So
 * the iterations end at the textbook's fixed point, and the history, whose B moves, may dip on the way. */
#include "rvm/ascent.h"

#include <math.h>
#include <string.h>

#include "rvm/gram.h"
#include "rvm/mode.h"
#include "rvm/posterior.h"
#include "rvm/sequential.h"

enum {
    LEAST_CHANGES = 96, /* that a trusted iteration may make */
    MOST_CHANGES = 1000,
    ROWS_PER_CHANGE = 16,
    MOST_SETBACKS = 6,  /* single steps that fail, or iterations that get no nearer, before an ascent ends */
    SHORTLIST = 24,     /* pruned functions that stay in the pool, beside half as many as are active */
    MOST_SHRINKS = 400, /* each divides the variances by ten, and a double has no more decades */
};

static const double STEP_TOLERANCE = 0.25; /* of an iteration's, since one step's gain opens the way to others */
static const double MODE_TOLERANCE = 0.01; /* of an iteration's */
static const double SHORTEST_STRIDE = 0.01, LONGEST_STRIDE = 1.5;
static const double ROUNDING = 1e-6; /* an iteration that drops duplicates may lose this much */

fitd_status ascent_open(rvm_machine *machine, size_t most_iterations, rvm_ascent *ascent)
{
    fitd_run *run = machine->run;
    size_t capacity = machine->capacity;
    *ascent = (rvm_ascent){.machine = machine,
                           .most_iterations = most_iterations,
                           .stride = LONGEST_STRIDE / 2,
                           .trust = MOST_CHANGES,
                           .frozen = fitd_alloc(run, capacity, sizeof(bool)),
                           .wanted = fitd_alloc(run, capacity, sizeof(bool)),
                           .promise = fitd_alloc(run, capacity, sizeof(double)),
                           .saved_variances = fitd_alloc(run, capacity, sizeof(double)),
                           .saved_weights = fitd_alloc(run, capacity, machine->rows.outputs * sizeof(double))};
    return fitd_status_of(run);
}

double ascent_evidence(const rvm_machine *machine)
{
    return posterior_evidence(machine) - machine->total_weight * log(machine->rows.scale);
}

fitd_status ascent_note(rvm_ascent *ascent)
{
    fitd_run *run = ascent->machine->run;
    double evidence = ascent_evidence(ascent->machine);
    if (ascent->stage)
        fitd_report(run, ascent->stage, ascent->entries, ascent->recording ? evidence : NAN);
    if (!ascent->recording)
        return FITD_OK;
    if ((ascent->entries & (ascent->entries - 1)) == 0) {
        double *longer = fitd_resize(run, ascent->history, 2 * ascent->entries + 1, sizeof(double));
        if (!longer)
            return fitd_status_of(run);
        ascent->history = longer;
    }
    ascent->history[ascent->entries++] = evidence;
    return FITD_OK;
}

static bool may_iterate(rvm_ascent *ascent)
{
    ascent->cut_short |= ascent->recording && ascent->entries > ascent->most_iterations;
    return !ascent->cut_short && !fitd_failed(ascent->machine->run);
}

static size_t weight_bytes(const rvm_machine *machine)
{
    return machine->pool.size * machine->rows.outputs * sizeof(double);
}

/* Solves the posterior, with tighter priors if that is what it takes. For regression its means are the weights. */
static fitd_status insist_on_posterior(rvm_machine *machine)
{
    bool sound = false;
    for (size_t shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        if (posterior_update(machine, &sound) != FITD_OK)
            return fitd_status_of(machine->run);
        if (sound && machine->rows.classes == 0)
            memcpy(machine->pool.weights, machine->posterior.means, weight_bytes(machine));
        if (sound)
            return FITD_OK;
        for (size_t slot = 1; slot < machine->pool.size; slot++)
            machine->pool.variances[slot] /= 10;
    }
    return fitd_fail(machine->run, FITD_UNUSABLE, "data", "the numbers span too wide a range to fit; rescale them");
}

fitd_status ascent_take_pool(rvm_ascent *ascent)
{
    rvm_machine *machine = ascent->machine;
    return gram_update(machine) == FITD_OK ? insist_on_posterior(machine) : fitd_status_of(machine->run);
}

fitd_status ascent_settle(rvm_ascent *ascent, double tolerance)
{
    rvm_machine *machine = ascent->machine;
    if (insist_on_posterior(machine) != FITD_OK || machine->rows.classes == 0 ||
        mode_find(machine, MODE_TOLERANCE * tolerance) != FITD_OK)
        return fitd_status_of(machine->run);
    return ascent_take_pool(ascent);
}

fitd_status ascent_reestimate(rvm_ascent *ascent, size_t most, double tolerance)
{
    rvm_machine *machine = ascent->machine;
    for (size_t done = 0; done < most && may_iterate(ascent); done++) {
        double before = posterior_evidence(machine);
        if (posterior_reestimate(machine) != FITD_OK)
            break;
        if (machine->rows.classes)
            machine_narrow(machine, NULL);
        if (ascent_settle(ascent, tolerance) != FITD_OK || ascent_note(ascent) != FITD_OK ||
            fabs(posterior_evidence(machine) - before) < tolerance)
            break;
    }
    bool thinned = false;
    if (may_iterate(ascent) && sequential_thin(machine, &thinned) == FITD_OK && thinned &&
        ascent_settle(ascent, tolerance) == FITD_OK)
        ascent_note(ascent);
    return fitd_status_of(machine->run);
}

/* Marks the most promising of the pruned functions as wanted. */
static void draw_up_shortlist(rvm_ascent *ascent)
{
    const rvm_pool *pool = &ascent->machine->pool;
    size_t length = SHORTLIST + ascent->machine->posterior.count / 2;
    for (size_t slot = 0; slot < pool->size; slot++) {
        size_t ahead = 0;
        for (size_t other = 0; pool->variances[slot] == 0 && other < pool->size; other++)
            ahead += pool->variances[other] == 0 && ascent->promise[other] > ascent->promise[slot];
        ascent->wanted[slot] = ahead < length;
    }
}

/* Each of a classifier's iterations passes over the rows, so after the first they go on with a smaller pool. */
static void narrow_to_shortlist(rvm_ascent *ascent)
{
    draw_up_shortlist(ascent);
    machine_narrow(ascent->machine, ascent->wanted);
    memset(ascent->frozen, 0, ascent->machine->pool.size * sizeof(bool));
}

/* Takes steps, and keeps them if they gain. `*gain` is what they gained, or −∞. If they are kept, a classifier's Gram
 * matrices are out of date. */
static fitd_status try_steps(rvm_ascent *ascent, rvm_steps *steps, double tolerance, double *gain)
{
    rvm_machine *machine = ascent->machine;
    rvm_pool *pool = &machine->pool;
    double before = posterior_evidence(machine), log_joint = machine->log_joint;
    memcpy(ascent->saved_variances, pool->variances, pool->size * sizeof(double));
    memcpy(ascent->saved_weights, pool->weights, weight_bytes(machine));
    bool sound = false;
    *gain = -INFINITY;
    if (sequential_steps(machine, steps) != FITD_OK || steps->taken == 0 ||
        posterior_update(machine, &sound) != FITD_OK ||
        (sound && machine->rows.classes &&
         mode_find(machine, MODE_TOLERANCE * fmax(tolerance, steps->gain / 10)) != FITD_OK))
        return fitd_status_of(machine->run);
    if (sound && posterior_evidence(machine) - before > -ROUNDING) {
        *gain = posterior_evidence(machine) - before;
        if (machine->rows.classes == 0)
            memcpy(pool->weights, machine->posterior.means, weight_bytes(machine));
        return FITD_OK;
    }
    memcpy(pool->variances, ascent->saved_variances, pool->size * sizeof(double));
    memcpy(pool->weights, ascent->saved_weights, weight_bytes(machine));
    machine->log_joint = log_joint;
    if (insist_on_posterior(machine) == FITD_OK && machine->rows.classes)
        machine_score(machine);
    return fitd_status_of(machine->run);
}

/* With nearly a function for each row, noise and signal can stand in for each other. The evidence then has a long ridge,
 * along which all variances grow or shrink together, and which single steps climb very slowly. */
static fitd_status stride_along_ridge(rvm_ascent *ascent)
{
    rvm_machine *machine = ascent->machine;
    rvm_pool *pool = &machine->pool;
    if (machine->rows.classes || machine->fixed_noise > 0 || 2 * machine->posterior.count < machine->total_weight)
        return FITD_OK;
    double before = posterior_evidence(machine);
    bool sound;
    memcpy(ascent->saved_variances, pool->variances, pool->size * sizeof(double));
    for (size_t slot = 0; slot < pool->size; slot++)
        pool->variances[slot] = fmin(exp(ascent->stride) * pool->variances[slot], posterior_ceiling(machine, slot));
    if (posterior_update(machine, &sound) != FITD_OK)
        return fitd_status_of(machine->run);
    bool gained = sound && posterior_evidence(machine) > before;
    if (!gained)
        memcpy(pool->variances, ascent->saved_variances, pool->size * sizeof(double));
    double length =
        gained ? fmin(2 * fabs(ascent->stride), LONGEST_STRIDE) : fmax(fabs(ascent->stride) / 2, SHORTEST_STRIDE);
    ascent->stride = copysign(length, gained ? ascent->stride : -ascent->stride);
    return insist_on_posterior(machine);
}

/* Steps grow dearer as they pile up, so an iteration takes about as many as its fixed cost is worth: a factorisation,
 * and for a classifier a pass over the rows. */
static size_t most_changes(const rvm_machine *machine)
{
    size_t worth = machine->posterior.count + (machine->rows.classes ? machine->rows.count / ROWS_PER_CHANGE : 0);
    return worth < LEAST_CHANGES ? LEAST_CHANGES : worth;
}

/* Whether the ascent is getting anywhere: to a higher evidence, or to smaller steps. */
typedef struct progress {
    double highest, least_gain;
    size_t setbacks;
} progress;

static void note_progress(progress *so_far, double evidence, double gain, double tolerance)
{
    so_far->setbacks += !(evidence > so_far->highest + tolerance || gain < so_far->least_gain);
    so_far->highest = fmax(so_far->highest, evidence);
    so_far->least_gain = fmin(so_far->least_gain, gain);
}

fitd_status ascent_sequential(rvm_ascent *ascent, double tolerance)
{
    rvm_machine *machine = ascent->machine;
    progress so_far = {posterior_evidence(machine), INFINITY, 0};
    bool narrowed = machine->rows.classes == 0;
    tolerance = fmax(tolerance, gram_resolution(machine));
    memset(ascent->frozen, 0, machine->pool.size * sizeof(bool));
    while (so_far.setbacks < MOST_SETBACKS && may_iterate(ascent)) {
        size_t active = machine->posterior.count, most = most_changes(machine);
        rvm_steps steps = {.most = ascent->trust < most ? ascent->trust : most,
                           .tolerance = STEP_TOLERANCE * tolerance,
                           .frozen = ascent->frozen,
                           .promise = ascent->promise};
        double gain;
        if (try_steps(ascent, &steps, tolerance, &gain) != FITD_OK || steps.taken == 0)
            break;
        if (gain == -INFINITY) {
            if (steps.gain < tolerance)
                break;
            ascent->frozen[steps.first_slot] |= steps.taken == 1;
            so_far.setbacks += steps.taken == 1;
            ascent->trust = (steps.taken + 3) / 4;
            continue;
        }
        ascent->trust = 2 * ascent->trust < MOST_CHANGES ? 2 * ascent->trust : MOST_CHANGES;
        if (!narrowed && steps.taken < steps.most) {
            narrow_to_shortlist(ascent);
            narrowed = true;
        }
        if ((machine->rows.classes ? ascent_take_pool : stride_along_ridge)(ascent) != FITD_OK ||
            ascent_note(ascent) != FITD_OK)
            break;
        if (machine->posterior.count < active && machine->rows.classes == 0)
            continue; /* duplicates go without any gain, and there may be more */
        if (gain < tolerance)
            break;
        note_progress(&so_far, posterior_evidence(machine), gain, tolerance);
    }
    return fitd_status_of(machine->run);
}
