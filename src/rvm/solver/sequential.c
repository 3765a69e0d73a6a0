/* Choosing which variance to change next. When one function's v changes by Δ, the log evidence gains
 *
 *     ½ Σ over outputs of (Q² Δ / (σ² f) − log f),    f = 1 + Δ S.
 *
 * The step Δ = Σ (Q² / σ² − S) / Σ S² is the exact optimum for one output, and Fisher's scoring step for several. A
 * variance that would fall below 0 is pruned.
 *
 * Such steps crawl where two neighbours share one job, since neither can give way before the other grows. So each
 * active function is also offered an exchange: it is deleted, and the function that can best stand in is raised. */
#include "rvm/solver/sequential.h"

#include <math.h>

#include "rvm/solver/posterior.h"
#include "rvm/solver/tableau.h"

enum { MOST_HALVINGS = 4 };

static const double LEAST_GAIN = 1e-12; /* of one change; less is rounding */
static const double TIE = 1e-7;         /* the evidence that may be given up to be rid of a duplicate */

/* S measures the part of a function that the active ones cannot imitate. If S × its largest variance is small, it is a
 * copy of them. An exact target's evidence would add copies without end, to get round that limit on the variance. So a
 * function is added only above NOVEL, and deleted below REDUNDANT. */
static const double NOVEL = 100, REDUNDANT = 10;

typedef struct proposal {
    size_t slot;
    double variance, gain;
} proposal;

typedef struct stepper {
    rvm_tableau tableau;
    rvm_machine *machine;
    rvm_steps *steps;
    size_t outputs;
    double precision; /* 1 / σ² */
    double *ceilings;
    double *scores[2]; /* scratch, for each slot */
} stepper;

static void read_influences(const stepper *self, size_t slot, rvm_influence *influences)
{
    for (size_t k = 0; k < self->outputs; k++) {
        const rvm_sheet *sheet = &self->tableau.sheets[k];
        influences[k] =
            tableau_influence(self->machine->set.variances[slot], sheet->diagonal[slot], sheet->target[slot]);
    }
}

/* NaN if rounding has made nonsense of the function's entries. */
static double gain_of(const stepper *self, const rvm_influence *influences, double before, double after)
{
    double fit = 0, product = 1, logs = 0;
    for (size_t k = 0; k < self->outputs; k++) {
        double growth = influences[k].slack + after * influences[k].sparsity;
        if (!(growth > 0 && influences[k].slack > 0))
            return NAN;
        fit += influences[k].quality * influences[k].quality / growth;
        product *= growth;
        if (product > 1e100 || product < 1e-100) {
            logs += log(product);
            product = 1;
        }
    }
    return (fit * self->precision * (after - before) - logs - log(product)) / 2;
}

static proposal propose(const stepper *self, size_t slot, const rvm_influence *influences)
{
    double before = self->machine->set.variances[slot], slope = 0, curvature = 0, sparsity = 0;
    for (size_t k = 0; k < self->outputs; k++) {
        slope += influences[k].quality * influences[k].quality * self->precision - influences[k].sparsity;
        curvature += influences[k].sparsity * influences[k].sparsity;
        sparsity += influences[k].sparsity;
    }
    proposal none = {slot, before, 0};
    if ((before == 0 && !(slope > 0 && sparsity * self->ceilings[slot] > NOVEL)) || !(curvature > 0) ||
        self->steps->frozen[slot])
        return none;
    double after = before + slope / curvature;
    after = after < 0 ? 0 : after > self->ceilings[slot] ? self->ceilings[slot] : after;
    for (size_t halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        double gain = gain_of(self, influences, before, after);
        if (gain > 0 && isfinite(gain))
            return (proposal){slot, after, gain};
        if (self->outputs == 1)
            break;
        after = (before + after) / 2;
    }
    return none;
}

/* The column of the proposal's function is loaded. */
static void apply(stepper *self, proposal chosen)
{
    if (self->tableau.changes == 0)
        self->steps->first_slot = chosen.slot;
    tableau_change(&self->tableau, chosen.slot, chosen.variance);
    self->steps->gain += chosen.gain;
    self->precision = 1 / posterior_noise(self->machine, self->tableau.misfit);
}

/* Makes the best single change, unless there is too little left to gain. */
static bool take_step(stepper *self)
{
    rvm_machine *machine = self->machine;
    rvm_influence influences[FITD_RVM_MAX_CLASSES];
    bool full = self->tableau.active >= machine->most_active;
    proposal best = {0};
    double total = 0;
    for (size_t slot = 0; slot < machine->set.size; slot++) {
        read_influences(self, slot, influences);
        proposal next = propose(self, slot, influences);
        if (full && slot > 0 && machine->set.variances[slot] == 0) {
            machine->at_limit |= next.gain > 0;
            continue;
        }
        total += next.gain;
        best = next.gain > best.gain ? next : best;
    }
    if (total < self->steps->tolerance || best.gain < LEAST_GAIN)
        return false;
    tableau_load(&self->tableau, best.slot);
    apply(self, best);
    return true;
}

/* What `other` would gain once the loaded function, at `slot`, is deleted. */
static proposal propose_after_deleting(const stepper *self, size_t slot, size_t other)
{
    rvm_influence influences[FITD_RVM_MAX_CLASSES];
    for (size_t k = 0; k < self->outputs; k++) {
        const rvm_sheet *sheet = &self->tableau.sheets[k];
        double ratio = sheet->column[other] / sheet->diagonal[slot];
        influences[k] = tableau_influence(self->machine->set.variances[other],
                                          sheet->diagonal[other] - ratio * sheet->column[other],
                                          sheet->target[other] - ratio * sheet->target[slot]);
    }
    return propose(self, other, influences);
}

/* Of the active functions, the one whose weight is most correlated with the loaded one's; and of the pruned ones, that
 * with the largest Q² / S once it is deleted. */
static void find_stand_ins(const stepper *self, size_t slot, size_t stand_ins[2])
{
    const rvm_working_set *set = &self->machine->set;
    double *above = self->scores[0], *below = self->scores[1], best[2] = {0, 0};
    for (size_t k = 0; k < self->outputs; k++) {
        const rvm_sheet *sheet = &self->tableau.sheets[k];
        double inverse = 1 / sheet->diagonal[slot];
        for (size_t i = 0; i < set->size; i++) {
            double ratio = sheet->column[i] * inverse, shared = ratio * sheet->column[i];
            double quality = sheet->target[i] - ratio * sheet->target[slot];
            bool active = set->variances[i] > 0;
            above[i] = (k ? above[i] : 0) + (active ? -shared : quality * quality);
            below[i] = (k ? below[i] : 0) + (active ? -sheet->diagonal[i] : sheet->diagonal[i] - shared);
        }
    }
    stand_ins[0] = stand_ins[1] = FITD_NONE;
    for (size_t i = 0; i < set->size; i++) {
        size_t kind = set->variances[i] > 0 ? 0 : 1;
        if (above[i] > best[kind] * below[i] && below[i] > 0 && i != slot) {
            best[kind] = above[i] / below[i];
            stand_ins[kind] = i;
        }
    }
}

static void try_exchange(stepper *self, size_t slot)
{
    rvm_influence influences[FITD_RVM_MAX_CLASSES];
    read_influences(self, slot, influences);
    proposal deletion = {slot, 0, gain_of(self, influences, self->machine->set.variances[slot], 0)}, best = {0};
    size_t stand_ins[2];
    tableau_load(&self->tableau, slot);
    find_stand_ins(self, slot, stand_ins);
    double margins[2] = {-TIE, TIE + self->steps->tolerance};
    for (size_t kind = 0; kind < 2; kind++) {
        proposal next =
            stand_ins[kind] == FITD_NONE ? (proposal){0} : propose_after_deleting(self, slot, stand_ins[kind]);
        if (next.gain + deletion.gain > margins[kind] && next.gain > best.gain + TIE)
            best = next;
    }
    if (best.gain == 0)
        return;
    apply(self, deletion);
    tableau_load(&self->tableau, best.slot);
    apply(self, best);
}

static void record_entry_ratios(const stepper *self)
{
    rvm_influence influences[FITD_RVM_MAX_CLASSES];
    for (size_t slot = 0; slot < self->machine->set.size; slot++) {
        double qualities = 0, sparsities = 0;
        read_influences(self, slot, influences);
        for (size_t k = 0; k < self->outputs; k++) {
            qualities += influences[k].quality * influences[k].quality;
            sparsities += influences[k].sparsity;
        }
        self->steps->entry_ratio[slot] = sparsities > 0 ? qualities * self->precision / sparsities : 0;
    }
}

static fitd_status step_all(stepper *self)
{
    rvm_machine *machine = self->machine;
    rvm_tableau *tableau = &self->tableau;
    const rvm_posterior *posterior = &machine->posterior;
    /* Exchanges come first, while columns are cheap, and leave half of the changes to single steps. */
    for (size_t a = 0; a < posterior->count && 2 * (tableau->changes + 2) <= tableau->most_changes; a++) {
        size_t slot = posterior->slots[a];
        if (fitd_check(machine->run) != FITD_OK)
            return FITD_CANCELLED;
        if (slot > 0 && machine->set.variances[slot] > 0 && !self->steps->frozen[slot])
            try_exchange(self, slot);
    }
    while (tableau->changes < tableau->most_changes && fitd_check(machine->run) == FITD_OK && take_step(self))
        continue;
    self->steps->taken = tableau->changes;
    record_entry_ratios(self);
    return fitd_status_of(machine->run);
}

/* The active function that adds least to the others, if that is next to nothing; else FITD_NONE. */
static size_t most_redundant(const stepper *self)
{
    rvm_influence influences[FITD_RVM_MAX_CLASSES];
    size_t found = FITD_NONE;
    double least = REDUNDANT;
    for (size_t slot = 1; slot < self->machine->set.size; slot++) {
        if (self->machine->set.variances[slot] == 0)
            continue;
        read_influences(self, slot, influences);
        double novelty = 0;
        for (size_t k = 0; k < self->outputs; k++)
            novelty += influences[k].sparsity / influences[k].slack * self->ceilings[slot];
        if (novelty < least) {
            least = novelty;
            found = slot;
        }
    }
    return found;
}

static fitd_status delete_redundant(stepper *self)
{
    size_t slot;
    while (fitd_check(self->machine->run) == FITD_OK && (slot = most_redundant(self)) != FITD_NONE) {
        tableau_load(&self->tableau, slot);
        tableau_change(&self->tableau, slot, 0);
    }
    self->steps->taken = self->tableau.changes;
    return fitd_status_of(self->machine->run);
}

static fitd_status with_stepper(rvm_machine *machine, rvm_steps *steps, fitd_status (*work)(stepper *self))
{
    size_t size = machine->set.size;
    double *memory = fitd_alloc(machine->run, 3 * size, sizeof(double));
    stepper self = {.machine = machine,
                    .steps = steps,
                    .outputs = machine->rows.outputs,
                    .precision = 1 / posterior_noise(machine, machine->posterior.misfit),
                    .ceilings = memory};
    steps->gain = 0;
    if (memory && tableau_open(machine, steps->most, &self.tableau) == FITD_OK) {
        self.scores[0] = memory + size;
        self.scores[1] = memory + 2 * size;
        for (size_t slot = 0; slot < size; slot++)
            self.ceilings[slot] = posterior_ceiling(machine, slot);
        work(&self);
    }
    fitd_free(memory);
    return fitd_status_of(machine->run);
}

fitd_status sequential_steps(rvm_machine *machine, rvm_steps *steps)
{
    return with_stepper(machine, steps, step_all);
}

fitd_status sequential_thin(rvm_machine *machine, bool *changed)
{
    rvm_steps steps = {.most = machine->posterior.count};
    fitd_status status = with_stepper(machine, &steps, delete_redundant);
    *changed = steps.taken > 0;
    return status;
}
