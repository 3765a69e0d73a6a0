/* The course of a fit.
 *
 * Sequential steps from an empty model stall with wide kernels, where only several functions together are of any use.
 * So a fit starts with some hundred functions active and thins them by re-estimation. Then come passes: each fills the
 * pool with new candidates and takes sequential steps among them. A large table is fitted on growing samples, so that
 * few passes see all of it. The textbook's solver is the same course with every function active at the start, and with
 * re-estimation run until it crawls. */
#include "rvm/solve.h"

#include <math.h>
#include <string.h>

#include "rvm/ascent.h"
#include "rvm/candidates.h"
#include "rvm/gram.h"
#include "rvm/posterior.h"

enum {
    /* How many functions a fit starts with, and how many a pass brings in; or half as many as are active, if that is
     * more. A classifier passes over the rows in every iteration, and so takes fewer. */
    DRAW = 256,
    CLASSIFIER_START = 64,
    CLASSIFIER_DRAW = 96,
    ALL_AT_ONCE = 512,   /* up to this many candidates, every pass holds them all; fewer for over four outputs */
    FIRST_SAMPLE = 4096, /* the most rows that a fit starts on */
    SAMPLE_GROWTH = 8,
    START_ITERATIONS = 12,
    TEXTBOOK_ITERATIONS = 300,
    MOST_PASSES = 40,
    ROUGH_ACTIVE = 100,      /* vectors that a rough fit may have, beside one for every five rows */
    GRAM_DOUBLES = 20 << 20, /* in all outputs' matrices; a fit holds about four times that */
};

/* First variances, for a function that has nothing in common with the bias. Broader ones begin by fitting the noise. */
static const double BROAD = 1000, BROAD_LOG_ODDS = 10, LEAST_SHARE = 1e-8;

/* Gains in the log evidence. */
static const double START_TOLERANCE = 0.1, TEXTBOOK_TOLERANCE = 1e-3, PASS_TOLERANCE = 0.05;
static const double IDLE_GAIN = 0.5, IDLE_GAIN_PER_VECTOR = 0.03, IDLE_GAIN_PER_ROW = 1e-4, IDLE_SHARE_OF_LOSS = 1.5e-3;
static const double ROUGH_FACTOR = 4;  /* of the idle gain, where a fit is only compared or carried over */
static const double WITHIN_PASS = 0.1; /* of the idle gain: an iteration's tolerance */

typedef struct course {
    const fitd_rvm_options *options;
    bool rough;
    rvm_machine *machine;
    rvm_ascent ascent;
    random_stream stream;
} course;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

fitd_rvm_options fitd_rvm_defaults(void)
{
    return (fitd_rvm_options){.max_iterations = 1000, .tolerance = 1e-6};
}

size_t solve_most_functions(size_t outputs)
{
    return smaller(FITD_RVM_MAX_BASIS, (size_t)sqrt((double)GRAM_DOUBLES / (double)outputs));
}

static size_t candidate_count(const course *self)
{
    return candidates_count(&self->machine->rows, self->machine->dictionary.kernel);
}

static bool holds_all(const course *self)
{
    size_t count = candidate_count(self);
    size_t outputs = self->machine->rows.outputs,
           most = self->rough && self->machine->rows.classes ? CLASSIFIER_DRAW : ALL_AT_ONCE;
    return self->options->solver == FITD_REESTIMATE || (count <= most && count * count * outputs <= 4 * most * most);
}

static void use_rows(course *self, size_t count)
{
    self->machine->rows.count = count;
    self->machine->total_weight = rows_total_weight(&self->machine->rows);
}

/* A broad prior. What sets a wide kernel apart from the bias is a small share of it, so its weight must be that much
 * larger to be of use. */
static double first_variance(const rvm_machine *machine, size_t slot)
{
    const double *gram = machine_gram(machine, 0), *line = gram + slot * machine_side(machine);
    double broad = machine->rows.classes ? BROAD_LOG_ODDS : BROAD;
    if (slot == 0)
        return broad * (1 + machine->rows.offset * machine->rows.offset);
    return broad / fmax(1 - line[0] / gram[0] * line[0] / line[slot], LEAST_SHARE);
}

/* Brings new functions into the pool, and makes them all active. */
static fitd_status activate_more(course *self)
{
    rvm_machine *machine = self->machine;
    size_t first = machine->pool.size, room = machine->most_active > first ? machine->most_active - first : 0;
    size_t most = smaller(machine->rows.classes ? CLASSIFIER_START : DRAW, room);
    bool all = self->options->solver == FITD_REESTIMATE || candidate_count(self) <= most;
    if ((all ? candidates_add_all(machine) : candidates_draw(machine, most, &self->stream)) != FITD_OK ||
        gram_update(machine) != FITD_OK)
        return fitd_status_of(machine->run);
    for (size_t slot = 0; slot < machine->pool.size; slot++) {
        double *variance = &machine->pool.variances[slot];
        *variance = fmin(*variance > 0 ? *variance : first_variance(machine, slot), posterior_ceiling(machine, slot));
    }
    return ascent_settle(&self->ascent, START_TOLERANCE);
}

static fitd_status start(course *self)
{
    rvm_ascent *ascent = &self->ascent;
    bool textbook = self->options->solver == FITD_REESTIMATE;
    ascent->recording = textbook;
    if (activate_more(self) != FITD_OK || ascent_note(ascent) != FITD_OK)
        return fitd_status_of(self->machine->run);
    return textbook ? ascent_reestimate(ascent, TEXTBOOK_ITERATIONS, fmax(TEXTBOOK_TOLERANCE, self->options->tolerance))
                    : ascent_reestimate(ascent, START_ITERATIONS, START_TOLERANCE);
}

static fitd_status refill_pool(course *self)
{
    rvm_machine *machine = self->machine;
    if (machine->pool.size == candidate_count(self) + 1)
        return FITD_OK;
    machine_narrow(machine, NULL);
    size_t size = machine->pool.size, least = machine->rows.classes ? CLASSIFIER_DRAW : DRAW;
    size_t most = smaller(size / 2 > least ? size / 2 : least, machine->capacity - size);
    if (holds_all(self))
        candidates_add_all(machine);
    else if (machine->rows.classes || machine_score(machine) == FITD_OK)
        candidates_draw(machine, most, &self->stream);
    return fitd_failed(machine->run) ? fitd_status_of(machine->run) : ascent_take_pool(&self->ascent);
}

/* New candidates always gain a little, by fitting the noise a little better. A pass that gains no more than that, for a
 * model and a table of this size, is the last. */
static double idle_gain(const course *self)
{
    const rvm_machine *machine = self->machine;
    double gain = IDLE_GAIN + IDLE_GAIN_PER_VECTOR * (double)machine->posterior.count;
    gain +=
        machine->rows.classes ? -IDLE_SHARE_OF_LOSS * machine->log_joint : IDLE_GAIN_PER_ROW * machine->total_weight;
    return fmax(self->options->tolerance, self->rough || !self->ascent.recording ? ROUGH_FACTOR * gain : gain);
}

static fitd_status make_passes(course *self)
{
    rvm_machine *machine = self->machine;
    bool exact = holds_all(self) && !self->rough;
    for (size_t pass = 0; pass < MOST_PASSES && !self->ascent.cut_short; pass++) {
        double before = posterior_evidence(machine);
        double tolerance = exact ? self->options->tolerance : idle_gain(self) * WITHIN_PASS;
        if (refill_pool(self) != FITD_OK || ascent_sequential(&self->ascent, tolerance) != FITD_OK)
            break;
        bool none_unseen = machine->pool.size == candidate_count(self) + 1;
        double enough = exact ? fmax(tolerance, TEXTBOOK_TOLERANCE) : idle_gain(self);
        if (none_unseen || posterior_evidence(machine) - before < enough || machine->crowded)
            break;
    }
    return fitd_status_of(machine->run);
}

/* Carries the model over to more rows. They may support detail that again needs several functions together, so a
 * regression, whose re-estimation costs nothing for each row, starts anew with the functions that it has and more. */
static fitd_status grow_sample(course *self, size_t count)
{
    rvm_machine *machine = self->machine;
    machine_narrow(machine, NULL);
    use_rows(self, count);
    if (machine_score(machine) != FITD_OK)
        return fitd_status_of(machine->run);
    if (machine->rows.classes == 0)
        return start(self);
    if (gram_update(machine) != FITD_OK)
        return fitd_status_of(machine->run);
    for (size_t slot = 0; slot < machine->pool.size; slot++)
        machine->pool.variances[slot] = fmin(machine->pool.variances[slot], posterior_ceiling(machine, slot));
    return ascent_settle(&self->ascent, PASS_TOLERANCE);
}

/* The number by which the user knows a function: its row in their table, or its column. */
static size_t public_number(const rvm_machine *machine, size_t id)
{
    return machine->dictionary.kernel == FITD_RBF ? machine->rows.source[id] : id;
}

static fitd_status put_in_order(course *self)
{
    rvm_machine *machine = self->machine;
    rvm_pool *pool = &machine->pool;
    size_t outputs = machine->rows.outputs;
    machine_narrow(machine, NULL);
    rvm_pool old = {pool->size, fitd_copy(machine->run, pool->ids, pool->size, sizeof(size_t)),
                    fitd_copy(machine->run, pool->variances, pool->size, sizeof(double)),
                    fitd_copy(machine->run, pool->weights, pool->size, outputs * sizeof(double))};
    if (fitd_failed(machine->run))
        return fitd_status_of(machine->run);
    for (size_t slot = 1; slot < old.size; slot++) {
        size_t place = 1;
        for (size_t other = 1; other < old.size; other++)
            place += public_number(machine, old.ids[other]) < public_number(machine, old.ids[slot]);
        pool->ids[place] = old.ids[slot];
        pool->variances[place] = old.variances[slot];
        memcpy(pool->weights + place * outputs, old.weights + slot * outputs, outputs * sizeof(double));
    }
    return ascent_take_pool(&self->ascent);
}

/* The rows of the sample that follows one of `count`, such that the last is the whole table. */
static size_t next_sample(size_t count, size_t whole)
{
    size_t next = whole;
    while (next > FIRST_SAMPLE && next / SAMPLE_GROWTH > count)
        next /= SAMPLE_GROWTH;
    return next;
}

static fitd_status run_course(course *self, size_t whole)
{
    rvm_machine *machine = self->machine;
    rvm_ascent *ascent = &self->ascent;
    fitd_run *run = machine->run;
    /* Columns cost little on any number of rows, and one that few rows use would be constant in a sample. */
    use_rows(self, machine->dictionary.kernel == FITD_RBF ? next_sample(0, whole) : whole);
    if (start(self) != FITD_OK)
        return fitd_status_of(run);
    while (machine->rows.count < whole)
        if (make_passes(self) != FITD_OK || grow_sample(self, next_sample(machine->rows.count, whole)) != FITD_OK)
            return fitd_status_of(run);

    ascent->stage = self->rough ? NULL : "sequential";
    ascent->recording = true;
    machine->crowded = false;
    if ((ascent->entries == 0 && ascent_note(ascent) != FITD_OK) || make_passes(self) != FITD_OK || self->rough)
        return fitd_status_of(run);
    if ((!holds_all(self) && ascent_sequential(ascent, self->options->tolerance) != FITD_OK) ||
        put_in_order(self) != FITD_OK)
        return fitd_status_of(run);
    ascent->history[ascent->entries - 1] = ascent_evidence(machine); /* the new order may round it differently */
    return FITD_OK;
}

fitd_status solve(fitd_run *run, const rvm_rows *rows, const rvm_dictionary *dictionary,
                  const fitd_rvm_options *options, bool rough, rvm_solution *solution)
{
    rvm_machine *machine = &solution->machine;
    size_t most = solve_most_functions(rows->outputs), candidates = candidates_count(rows, dictionary->kernel);
    course self = {.options = options, .rough = rough, .machine = machine, .stream = random_open(options->seed, 1, 0)};
    if (machine_open(run, rows, dictionary, 1 + smaller(most, candidates), machine) != FITD_OK ||
        ascent_open(machine, options->max_iterations, &self.ascent) != FITD_OK)
        return fitd_status_of(run);
    machine->fixed_noise = pow(options->noise_sd / rows->scale, 2);
    machine->most_active = 1 + smaller(FITD_RVM_MAX_ADDED, most - most / 5);
    /* A kernel that needs a vector for every few rows is too narrow, and the slowest of all to fit. */
    if (rough && dictionary->kernel == FITD_RBF)
        machine->most_active = smaller(machine->most_active, ROUGH_ACTIVE + rows->count / 5);
    self.ascent.stage = rough ? NULL : options->solver == FITD_REESTIMATE ? "reestimate" : "start";
    if (run_course(&self, rows->count) != FITD_OK)
        return fitd_status_of(run);
    solution->iterations = self.ascent.entries - 1;
    solution->history = self.ascent.history;
    solution->converged = !self.ascent.cut_short;
    return FITD_OK;
}
