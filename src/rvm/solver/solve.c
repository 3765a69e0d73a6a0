/* Maximising the evidence, from a start to the last pass.
 *
 * Sequential steps from an empty model stall with wide kernels, where only several functions together are of any use.
 * So a fit starts with some hundred functions active and thins them by re-estimation. Then come passes: each fills the
 * working set with new candidates and takes sequential steps among them. A large table is fitted on growing samples, so
 * that few passes see all of it. The textbook's solver does the same with every function active at the start, and with
 * re-estimation run until it crawls. */
#include "rvm/solver/solve.h"

#include <math.h>
#include <string.h>

#include "rvm/solver/candidates.h"
#include "rvm/solver/evidence_loop.h"
#include "rvm/solver/posterior.h"
#include "rvm/tuning.h"

enum {
    ALL_AT_ONCE = 512,   /* up to this many candidates, every pass holds them all; fewer for over four outputs */
    FIRST_SAMPLE = 4096, /* the most rows that a fit starts on */
    START_ITERATIONS = 12,
    TEXTBOOK_ITERATIONS = 300,
    MOST_PASSES = 40,
    QUICK_ACTIVE = 100,      /* vectors that a quick fit may have, beside one for every five rows */
    GRAM_DOUBLES = 20 << 20, /* in all outputs' matrices; a fit holds about four times that */
};

static const double LEAST_SHARE = 1e-8; /* of a function, that is taken to differ from the bias */

/* Gains in the log evidence. */
static const double START_TOLERANCE = 0.1, TEXTBOOK_TOLERANCE = 1e-3, PASS_TOLERANCE = 0.05;
static const double CHANCE_GAIN = 0.5, CHANCE_GAIN_PER_VECTOR = 0.03, CHANCE_GAIN_PER_ROW = 1e-4,
                    CHANCE_SHARE_OF_LOSS = 1.5e-3;
static const double QUICK_FACTOR = 4;  /* of the gain by chance, where a fit is only compared or carried over */
static const double WITHIN_PASS = 0.1; /* of the gain by chance: an iteration's tolerance */

typedef struct solver {
    const fitd_rvm_options *options;
    bool quick;
    rvm_machine *machine;
    evidence_loop loop;
    random_stream stream;
} solver;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t solve_most_functions(size_t outputs)
{
    return smaller(FITD_RVM_MAX_BASIS, (size_t)sqrt((double)GRAM_DOUBLES / (double)outputs));
}

static size_t candidate_count(const solver *self)
{
    return candidates_count(&self->machine->rows, &self->machine->dictionary);
}

static bool holds_all(const solver *self)
{
    size_t count = candidate_count(self);
    size_t outputs = self->machine->rows.outputs,
           most = self->quick && !machine_is_gaussian(self->machine) ? SOFTMAX_LIKELIHOOD.later_draw : ALL_AT_ONCE;
    return self->options->solver == FITD_REESTIMATE || (count <= most && count * count * outputs <= 4 * most * most);
}

static void use_rows(solver *self, size_t count)
{
    self->machine->rows.count = count;
    self->machine->total_weight = rows_total_weight(&self->machine->rows);
}

/* A broad prior. What sets a wide kernel apart from the bias is a small share of it, so its weight must be that much
 * larger to be of use. */
static double first_variance(const solver *self, size_t slot)
{
    const rvm_machine *machine = self->machine;
    const double *gram = machine_gram(machine, 0), *line = gram + slot * machine_side(machine);
    double broad = likelihood_of(&machine->rows)->first_variance;
    if (!machine_is_gaussian(machine) && !fitd_rvm_is_textbook(self->options))
        broad *= CALIBRATED_BREADTH;
    if (slot == 0)
        return broad * (1 + machine->rows.offset * machine->rows.offset);
    return broad / fmax(1 - line[0] / gram[0] * line[0] / line[slot], LEAST_SHARE);
}

/* Brings new functions into the working set, and makes them all active. */
static fitd_status activate_more(solver *self)
{
    rvm_machine *machine = self->machine;
    size_t first = machine->set.size, room = machine->most_active > first ? machine->most_active - first : 0;
    size_t most = smaller(likelihood_of(&machine->rows)->first_draw, room);
    bool all = self->options->solver == FITD_REESTIMATE || candidate_count(self) <= most;
    if ((all ? candidates_add_all(machine) : candidates_draw(machine, most, &self->stream)) != FITD_OK ||
        gram_update(machine) != FITD_OK)
        return fitd_status_of(machine->run);
    for (size_t slot = 0; slot < machine->set.size; slot++) {
        double *variance = &machine->set.variances[slot];
        *variance = fmin(*variance > 0 ? *variance : first_variance(self, slot), posterior_ceiling(machine, slot));
    }
    return loop_settle(&self->loop, START_TOLERANCE);
}

static fitd_status start(solver *self)
{
    evidence_loop *loop = &self->loop;
    bool textbook = self->options->solver == FITD_REESTIMATE;
    loop->recording = textbook;
    if (activate_more(self) != FITD_OK || loop_record(loop) != FITD_OK)
        return fitd_status_of(self->machine->run);
    return textbook ? loop_reestimate(loop, TEXTBOOK_ITERATIONS, fmax(TEXTBOOK_TOLERANCE, self->options->tolerance))
                    : loop_reestimate(loop, START_ITERATIONS, START_TOLERANCE);
}

static fitd_status refill_set(solver *self)
{
    rvm_machine *machine = self->machine;
    if (machine->set.size == candidate_count(self) + 1)
        return FITD_OK;
    machine_compact(machine, NULL);
    size_t size = machine->set.size, least = likelihood_of(&machine->rows)->later_draw;
    size_t most = smaller(size / 2 > least ? size / 2 : least, machine->capacity - size);
    if (holds_all(self))
        candidates_add_all(machine);
    else if (!machine_is_gaussian(machine) || machine_score(machine) == FITD_OK)
        candidates_draw(machine, most, &self->stream);
    return fitd_failed(machine->run) ? fitd_status_of(machine->run) : loop_refresh(&self->loop);
}

/* New candidates always gain a little, by fitting the noise a little better. A pass that gains no more than that, for a
 * model and a table of this size, is the last. */
static double chance_gain(const solver *self)
{
    const rvm_machine *machine = self->machine;
    double gain = CHANCE_GAIN + CHANCE_GAIN_PER_VECTOR * (double)machine->posterior.count;
    gain += machine_is_gaussian(machine) ? CHANCE_GAIN_PER_ROW * machine->total_weight
                                         : -CHANCE_SHARE_OF_LOSS * machine->log_joint;
    return fmax(self->options->tolerance, self->quick || !self->loop.recording ? QUICK_FACTOR * gain : gain);
}

static fitd_status make_passes(solver *self)
{
    rvm_machine *machine = self->machine;
    bool exact = holds_all(self) && !self->quick;
    for (size_t pass = 0; pass < MOST_PASSES && !self->loop.cut_short; pass++) {
        double before = posterior_evidence(machine);
        double tolerance = exact ? self->options->tolerance : chance_gain(self) * WITHIN_PASS;
        if (refill_set(self) != FITD_OK || loop_sequential(&self->loop, tolerance) != FITD_OK)
            break;
        bool none_unseen = machine->set.size == candidate_count(self) + 1;
        double enough = exact ? fmax(tolerance, TEXTBOOK_TOLERANCE) : chance_gain(self);
        if (none_unseen || posterior_evidence(machine) - before < enough || machine->at_limit)
            break;
    }
    return fitd_status_of(machine->run);
}

/* Carries the model over to more rows. They may support detail that again needs several functions together, so a
 * regression, whose re-estimation costs nothing for each row, starts anew with the functions that it has and more. */
static fitd_status grow_sample(solver *self, size_t count)
{
    rvm_machine *machine = self->machine;
    machine_compact(machine, NULL);
    use_rows(self, count);
    if (machine_score(machine) != FITD_OK)
        return fitd_status_of(machine->run);
    if (machine_is_gaussian(machine))
        return start(self);
    if (gram_update(machine) != FITD_OK)
        return fitd_status_of(machine->run);
    for (size_t slot = 0; slot < machine->set.size; slot++)
        machine->set.variances[slot] = fmin(machine->set.variances[slot], posterior_ceiling(machine, slot));
    return loop_settle(&self->loop, PASS_TOLERANCE);
}

/* The number by which the user knows a function: its row in their table, or its column. */
static size_t public_number(const rvm_machine *machine, size_t id)
{
    return machine->dictionary.kernel->on_rows ? machine->rows.source[id] : id;
}

static fitd_status put_in_order(solver *self)
{
    rvm_machine *machine = self->machine;
    rvm_working_set *set = &machine->set;
    size_t outputs = machine->rows.outputs;
    machine_compact(machine, NULL);
    rvm_working_set old = {set->size, fitd_copy(machine->run, set->ids, set->size, sizeof(size_t)),
                           fitd_copy(machine->run, set->variances, set->size, sizeof(double)),
                           fitd_copy(machine->run, set->weights, set->size, outputs * sizeof(double))};
    if (fitd_failed(machine->run))
        return fitd_status_of(machine->run);
    for (size_t slot = 1; slot < old.size; slot++) {
        size_t place = 1;
        for (size_t other = 1; other < old.size; other++)
            place += public_number(machine, old.ids[other]) < public_number(machine, old.ids[slot]);
        set->ids[place] = old.ids[slot];
        set->variances[place] = old.variances[slot];
        memcpy(set->weights + place * outputs, old.weights + slot * outputs, outputs * sizeof(double));
    }
    return loop_refresh(&self->loop);
}

/* The rows of the sample that follows one of `count`, such that the last is the whole table. */
static size_t next_sample(size_t count, size_t whole)
{
    size_t next = whole;
    while (next > FIRST_SAMPLE && next / SAMPLE_GROWTH > count)
        next /= SAMPLE_GROWTH;
    return next;
}

static fitd_status run_solver(solver *self, size_t whole)
{
    rvm_machine *machine = self->machine;
    evidence_loop *loop = &self->loop;
    fitd_run *run = machine->run;
    /* Columns cost little on any number of rows, and one that few rows use would be constant in a sample. */
    use_rows(self, machine->dictionary.kernel->on_rows ? next_sample(0, whole) : whole);
    if (start(self) != FITD_OK)
        return fitd_status_of(run);
    while (machine->rows.count < whole)
        if (make_passes(self) != FITD_OK || grow_sample(self, next_sample(machine->rows.count, whole)) != FITD_OK)
            return fitd_status_of(run);

    loop->stage = self->quick ? NULL : "sequential";
    loop->recording = true;
    machine->at_limit = false;
    if ((loop->entries == 0 && loop_record(loop) != FITD_OK) || make_passes(self) != FITD_OK)
        return fitd_status_of(run);
    if (self->quick) {
        machine_compact(machine, NULL);
        return loop_refresh(loop);
    }
    if ((!holds_all(self) && loop_sequential(loop, self->options->tolerance) != FITD_OK) ||
        put_in_order(self) != FITD_OK)
        return fitd_status_of(run);
    loop->history[loop->entries - 1] = posterior_user_evidence(machine); /* the new order may round it differently */
    return FITD_OK;
}

fitd_status solve(fitd_run *run, const rvm_rows *rows, const rvm_dictionary *dictionary,
                  const fitd_rvm_options *options, bool quick, rvm_solution *solution)
{
    rvm_machine *machine = &solution->machine;
    size_t most = solve_most_functions(rows->outputs), candidates = candidates_count(rows, dictionary);
    solver self = {.options = options, .quick = quick, .machine = machine, .stream = random_open(options->seed, 1, 0)};
    if (machine_open(run, rows, dictionary, 1 + smaller(most, candidates), machine) != FITD_OK ||
        loop_open(machine, options->max_iterations, &self.loop) != FITD_OK)
        return fitd_status_of(run);
    machine->fixed_noise = pow(options->noise_sd / rows->scale, 2);
    machine->complexity_share = rows->classes > 2 && !fitd_rvm_is_textbook(options) ? 1 - 1.0 / rows->classes : 1;
    machine->most_active = 1 + smaller(FITD_RVM_MAX_ADDED, most - most / 5);
    /* A kernel that needs a vector for every few rows is too narrow, and the slowest of all to fit. */
    if (quick && dictionary->kernel->on_rows)
        machine->most_active = smaller(machine->most_active, QUICK_ACTIVE + rows->count / 5);
    self.loop.stage = quick ? NULL : options->solver == FITD_REESTIMATE ? "reestimate" : "start";
    if (run_solver(&self, rows->count) != FITD_OK)
        return fitd_status_of(run);
    solution->iterations = self.loop.entries - 1;
    solution->history = self.loop.history;
    solution->converged = !self.loop.cut_short;
    return FITD_OK;
}
