/* A machine while it is being fitted: its working set of functions, their priors, and their weights' posterior.
 *
 * Priors are kept as variances in units of the noise variance, v = 1 / (α σ²). Then 0 means pruned, and the posterior
 * mean does not depend on σ². */
#ifndef RVM_SOLVER_MACHINE_H
#define RVM_SOLVER_MACHINE_H

#include "rvm/basis/basis.h"
#include "rvm/likelihood/likelihood.h"

/* Memory that is used again and again, and only grows. */
typedef struct rvm_buffer {
    double *values;
    size_t capacity;
} rvm_buffer;

/* The functions that the solver is choosing among. Each has a slot. Slot 0 is the bias, which stays in the working set
 * even when it is pruned. */
typedef struct rvm_working_set {
    size_t size;
    size_t *ids; /* in the dictionary; that of slot 0 is unused */
    double *variances;
    double *weights; /* size × outputs; 0 where pruned */
} rvm_working_set;

typedef struct rvm_posterior {
    size_t count;       /* of active functions, which are those with a positive variance */
    size_t *slots;      /* theirs, ascending */
    rvm_buffer factors; /* for each output, count²: L, where L Lᵀ = H = Φᵀ B Φ + diag(1 / v) */
    double *means;      /* set size × outputs; 0 where pruned */
    double misfit;      /* regression: the weighted sum of squared residuals, plus Σ mean² / v */
    double complexity;  /* Σ over outputs of log det H + Σ log v */
} rvm_posterior;

typedef struct rvm_machine {
    fitd_run *run; /* owns the arrays */
    rvm_rows rows;
    rvm_dictionary dictionary;
    double total_weight;
    double fixed_noise; /* σ² in the rows' units, or 0 if it is estimated */
    /* Classification: the share of the complexity that counts. K classes have K − 1 free scores, but a determinant
     * each, so it is (K − 1) / K; or 1 in the textbook's machine. The steps take it as their σ². */
    double complexity_share;
    size_t capacity; /* of the working set */
    size_t most_active;

    rvm_working_set set;
    rvm_buffer gram; /* for each output, (size + 1)²: [Φ t]ᵀ B [Φ t], where t is the working target */
    rvm_posterior posterior;
    double *scores;   /* rows × outputs: Φ weights. Kept up to date for classification alone */
    double log_joint; /* classification: the log-likelihood at the weights, less Σ weight² / 2v */
    rvm_buffer work;  /* scratch for whichever step is running */
    bool at_limit;    /* a function was refused because most_active were in the model */
} rvm_machine;

/* An empty machine that can hold `capacity` functions, the bias included. */
fitd_status machine_open(fitd_run *run, const rvm_rows *rows, const rvm_dictionary *dictionary, size_t capacity,
                         rvm_machine *machine);

/* Room for `count` doubles, whose values are unset; or NULL, with the failure in machine->run. */
double *machine_reserve(rvm_machine *machine, rvm_buffer *buffer, size_t count);

/* Appends a pruned function. The Gram matrices are then out of date. */
void machine_append(rvm_machine *machine, size_t id);

/* Keeps the bias, the active functions and, unless it is NULL, those that `wanted` marks, in the working set and in the
 * Gram matrices. The posterior is then out of date. */
void machine_compact(rvm_machine *machine, const bool *wanted);

/* Sets machine->scores from the working set's weights. */
fitd_status machine_score(rvm_machine *machine);

/* The bias and the active functions, in memory of `scope`, with the weights that predict the rows' centred targets. */
fitd_status machine_active(fitd_run *scope, const rvm_machine *machine, rvm_basis *basis, matrix_view *weights);

/* If so, the Gram matrices do not depend on the weights, and the posterior's mean is its mode. */
static inline bool machine_is_gaussian(const rvm_machine *machine)
{
    return !likelihood_of(&machine->rows)->curvature;
}

static inline size_t machine_side(const rvm_machine *machine)
{
    return machine->set.size + 1;
}

static inline double *machine_gram(const rvm_machine *machine, size_t output)
{
    return machine->gram.values + output * machine_side(machine) * machine_side(machine);
}

static inline double *machine_factor(const rvm_machine *machine, size_t output)
{
    return machine->posterior.factors.values + output * machine->posterior.count * machine->posterior.count;
}

#endif
