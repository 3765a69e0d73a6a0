/* Iterating on one working set.
 *
 * A sequential iteration is many steps on the tableau, and then a fresh factorisation to see what they really gained.
 * They can fall short: by rounding when the target is almost exact, and for classification because the steps take the
 * likelihood to be Gaussian. The iteration is then undone, and the next is allowed fewer steps.
 *
 * For classification the gain is judged with the curvature B held at the old mode, as the steps themselves hold it. So
 * the iterations end at the textbook's fixed point, and the history, whose B moves, may dip on the way. */
#include "rvm/solver/evidence_loop.h"

#include <math.h>
#include <string.h>

#include "rvm/solver/posterior.h"
#include "rvm/solver/sequential.h"

enum {
    LEAST_CHANGES = 96, /* that an iteration may make, unless the last one failed */
    MOST_CHANGES = 1000,
    ROWS_PER_CHANGE = 16,
    MOST_SETBACKS = 6,  /* single steps that fail, or iterations that get no nearer, before the loop ends */
    SHORTLIST = 24,     /* pruned functions that stay in the working set, beside half as many as are active */
    MOST_SHRINKS = 400, /* each divides the variances by ten, and a double has no more decades */
};

static const double STEP_TOLERANCE = 0.25; /* as a share of an iteration's, since one step makes others gain */
static const double MODE_TOLERANCE = 0.01; /* likewise */
static const double LEAST_RESCALING = 0.01, MOST_RESCALING = 1.5;
static const double ROUNDING = 1e-6; /* an iteration that drops duplicates may lose this much */

fitd_status loop_open(rvm_machine *machine, size_t most_iterations, evidence_loop *loop)
{
    fitd_run *run = machine->run;
    size_t capacity = machine->capacity;
    *loop = (evidence_loop){.machine = machine,
                            .most_iterations = most_iterations,
                            .rescaling = MOST_RESCALING / 2,
                            .change_limit = MOST_CHANGES,
                            .frozen = fitd_alloc(run, capacity, sizeof(bool)),
                            .wanted = fitd_alloc(run, capacity, sizeof(bool)),
                            .entry_ratio = fitd_alloc(run, capacity, sizeof(double)),
                            .saved_variances = fitd_alloc(run, capacity, sizeof(double)),
                            .saved_weights = fitd_alloc(run, capacity, machine->rows.outputs * sizeof(double))};
    return fitd_status_of(run);
}

fitd_status loop_record(evidence_loop *loop)
{
    fitd_run *run = loop->machine->run;
    double evidence = posterior_user_evidence(loop->machine);
    if (loop->stage)
        fitd_report(run, loop->stage, loop->entries, loop->recording ? evidence : NAN);
    if (!loop->recording)
        return FITD_OK;
    if ((loop->entries & (loop->entries - 1)) == 0) {
        double *longer = fitd_resize(run, loop->history, 2 * loop->entries + 1, sizeof(double));
        if (!longer)
            return fitd_status_of(run);
        loop->history = longer;
    }
    loop->history[loop->entries++] = evidence;
    return FITD_OK;
}

static bool may_iterate(evidence_loop *loop)
{
    loop->cut_short |= loop->recording && loop->entries > loop->most_iterations;
    return !loop->cut_short && !fitd_failed(loop->machine->run);
}

static size_t weight_bytes(const rvm_machine *machine)
{
    return machine->set.size * machine->rows.outputs * sizeof(double);
}

/* Solves the posterior, with tighter priors if that is what it takes. For regression its means are the weights. */
static fitd_status solve_or_shrink(rvm_machine *machine)
{
    bool regular = false;
    for (size_t shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        if (posterior_update(machine, &regular) != FITD_OK)
            return fitd_status_of(machine->run);
        if (regular && machine_is_gaussian(machine))
            memcpy(machine->set.weights, machine->posterior.means, weight_bytes(machine));
        if (regular)
            return FITD_OK;
        for (size_t slot = 1; slot < machine->set.size; slot++)
            machine->set.variances[slot] /= 10;
    }
    return fitd_fail(machine->run, FITD_UNUSABLE, "data", "the numbers span too wide a range to fit; rescale them");
}

fitd_status loop_refresh(evidence_loop *loop)
{
    rvm_machine *machine = loop->machine;
    return gram_update(machine) == FITD_OK ? solve_or_shrink(machine) : fitd_status_of(machine->run);
}

fitd_status loop_settle(evidence_loop *loop, double tolerance)
{
    rvm_machine *machine = loop->machine;
    if (solve_or_shrink(machine) != FITD_OK || machine_is_gaussian(machine) ||
        mode_find(machine, MODE_TOLERANCE * tolerance) != FITD_OK)
        return fitd_status_of(machine->run);
    return loop_refresh(loop);
}

fitd_status loop_reestimate(evidence_loop *loop, size_t most, double tolerance)
{
    rvm_machine *machine = loop->machine;
    for (size_t done = 0; done < most && may_iterate(loop); done++) {
        double before = posterior_evidence(machine);
        if (posterior_reestimate(machine) != FITD_OK)
            break;
        if (!machine_is_gaussian(machine))
            machine_compact(machine, NULL);
        if (loop_settle(loop, tolerance) != FITD_OK || loop_record(loop) != FITD_OK ||
            fabs(posterior_evidence(machine) - before) < tolerance)
            break;
    }
    bool thinned = false;
    if (may_iterate(loop) && sequential_thin(machine, &thinned) == FITD_OK && thinned &&
        loop_settle(loop, tolerance) == FITD_OK)
        loop_record(loop);
    return fitd_status_of(machine->run);
}

/* Marks the most promising of the pruned functions as wanted. */
static void draw_up_shortlist(evidence_loop *loop)
{
    const rvm_working_set *set = &loop->machine->set;
    size_t length = SHORTLIST + loop->machine->posterior.count / 2;
    for (size_t slot = 0; slot < set->size; slot++) {
        size_t ahead = 0;
        for (size_t other = 0; set->variances[slot] == 0 && other < set->size; other++)
            ahead += set->variances[other] == 0 && loop->entry_ratio[other] > loop->entry_ratio[slot];
        loop->wanted[slot] = ahead < length;
    }
}

/* Each of a classifier's iterations passes over the rows, so after the first they go on with a smaller working set. */
static void narrow_to_shortlist(evidence_loop *loop)
{
    draw_up_shortlist(loop);
    machine_compact(loop->machine, loop->wanted);
    memset(loop->frozen, 0, loop->machine->set.size * sizeof(bool));
}

/* Takes steps, and keeps them if they gain. `*gain` is what they gained, or −∞. If they are kept, a classifier's Gram
 * matrices are out of date. */
static fitd_status try_steps(evidence_loop *loop, rvm_steps *steps, double tolerance, double *gain)
{
    rvm_machine *machine = loop->machine;
    rvm_working_set *set = &machine->set;
    double before = posterior_evidence(machine), log_joint = machine->log_joint;
    memcpy(loop->saved_variances, set->variances, set->size * sizeof(double));
    memcpy(loop->saved_weights, set->weights, weight_bytes(machine));
    bool regular = false;
    *gain = -INFINITY;
    if (sequential_steps(machine, steps) != FITD_OK || steps->taken == 0 ||
        posterior_update(machine, &regular) != FITD_OK ||
        (regular && !machine_is_gaussian(machine) &&
         mode_find(machine, MODE_TOLERANCE * fmax(tolerance, steps->gain / 10)) != FITD_OK))
        return fitd_status_of(machine->run);
    if (regular && posterior_evidence(machine) - before > -ROUNDING) {
        *gain = posterior_evidence(machine) - before;
        if (machine_is_gaussian(machine))
            memcpy(set->weights, machine->posterior.means, weight_bytes(machine));
        return FITD_OK;
    }
    memcpy(set->variances, loop->saved_variances, set->size * sizeof(double));
    memcpy(set->weights, loop->saved_weights, weight_bytes(machine));
    machine->log_joint = log_joint;
    if (solve_or_shrink(machine) == FITD_OK && !machine_is_gaussian(machine))
        machine_score(machine);
    return fitd_status_of(machine->run);
}

/* With nearly a function for each row, noise and signal can stand in for each other. The evidence then has a long
 * ridge, along which all variances grow or shrink together, and which single steps follow very slowly. */
static fitd_status rescale_all_variances(evidence_loop *loop)
{
    rvm_machine *machine = loop->machine;
    rvm_working_set *set = &machine->set;
    if (!machine_is_gaussian(machine) || machine->fixed_noise > 0 ||
        2 * machine->posterior.count < machine->total_weight)
        return FITD_OK;
    double before = posterior_evidence(machine);
    bool regular;
    memcpy(loop->saved_variances, set->variances, set->size * sizeof(double));
    for (size_t slot = 0; slot < set->size; slot++)
        set->variances[slot] = fmin(exp(loop->rescaling) * set->variances[slot], posterior_ceiling(machine, slot));
    if (posterior_update(machine, &regular) != FITD_OK)
        return fitd_status_of(machine->run);
    bool gained = regular && posterior_evidence(machine) > before;
    if (!gained)
        memcpy(set->variances, loop->saved_variances, set->size * sizeof(double));
    double length =
        gained ? fmin(2 * fabs(loop->rescaling), MOST_RESCALING) : fmax(fabs(loop->rescaling) / 2, LEAST_RESCALING);
    loop->rescaling = copysign(length, gained ? loop->rescaling : -loop->rescaling);
    return solve_or_shrink(machine);
}

/* Each step costs more than the last, until the tableau is built anew. So an iteration stops when its steps have cost
 * about as much as the next one's start will: a factorisation, and for a classifier a pass over the rows. */
static size_t most_changes(const rvm_machine *machine)
{
    size_t worth =
        machine->posterior.count + (machine_is_gaussian(machine) ? 0 : machine->rows.count / ROWS_PER_CHANGE);
    return worth < LEAST_CHANGES ? LEAST_CHANGES : worth;
}

/* Whether the loop is getting anywhere: to a higher evidence, or to smaller steps. */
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

fitd_status loop_sequential(evidence_loop *loop, double tolerance)
{
    rvm_machine *machine = loop->machine;
    progress so_far = {posterior_evidence(machine), INFINITY, 0};
    bool narrowed = machine_is_gaussian(machine);
    tolerance = fmax(tolerance, gram_resolution(machine));
    memset(loop->frozen, 0, machine->set.size * sizeof(bool));
    while (so_far.setbacks < MOST_SETBACKS && may_iterate(loop)) {
        size_t active = machine->posterior.count, most = most_changes(machine);
        rvm_steps steps = {.most = loop->change_limit < most ? loop->change_limit : most,
                           .tolerance = STEP_TOLERANCE * tolerance,
                           .frozen = loop->frozen,
                           .entry_ratio = loop->entry_ratio};
        double gain;
        if (try_steps(loop, &steps, tolerance, &gain) != FITD_OK || steps.taken == 0)
            break;
        if (gain == -INFINITY) {
            if (steps.gain < tolerance)
                break;
            loop->frozen[steps.first_slot] |= steps.taken == 1;
            so_far.setbacks += steps.taken == 1;
            loop->change_limit = (steps.taken + 3) / 4;
            continue;
        }
        loop->change_limit = 2 * loop->change_limit < MOST_CHANGES ? 2 * loop->change_limit : MOST_CHANGES;
        if (!narrowed && steps.taken < steps.most) {
            narrow_to_shortlist(loop);
            narrowed = true;
        }
        if ((machine_is_gaussian(machine) ? rescale_all_variances : loop_refresh)(loop) != FITD_OK ||
            loop_record(loop) != FITD_OK)
            break;
        if (machine->posterior.count < active && machine_is_gaussian(machine))
            continue; /* duplicates go without any gain, and there may be more */
        if (gain < tolerance)
            break;
        note_progress(&so_far, posterior_evidence(machine), gain, tolerance);
    }
    return fitd_status_of(machine->run);
}
