/* What the sequential solver knows of each function, kept up to date as one variance at a time changes. */
#ifndef RVM_SOLVER_TABLEAU_H
#define RVM_SOLVER_TABLEAU_H

#include "rvm/solver/machine.h"

/* One output's tableau T, which is symmetric. Between two active functions it holds −H⁻¹; between an active and a
 * pruned one, the first's coefficient in the second's projection; between two pruned ones, what is left of their
 * product. */
typedef struct rvm_sheet {
    double *base;      /* T at the last opening: its lower triangle, with rows machine_side apart */
    double *updates;   /* rank-one changes since then, a row for each */
    double *strengths; /* T = base − Σ strength × update updateᵀ */
    double *diagonal;  /* of T: −H⁻¹ᵢᵢ if active, else Tipping and Faul's S, both in units of σ² */
    double *target;    /* the posterior mean if active, else their Q */
    double *column;    /* as tableau_load left it */
    double *mixture;   /* scratch, one for each update */
} rvm_sheet;

typedef struct rvm_tableau {
    rvm_machine *machine;
    size_t changes, most_changes;
    size_t active;
    double misfit;
    rvm_sheet sheets[FITD_RVM_MAX_CLASSES];
} rvm_tableau;

/* How the evidence depends on one function's variance v, for one output. */
typedef struct rvm_influence {
    double sparsity, quality; /* S and Q */
    double slack;             /* 1 − v S, without the cancellation */
} rvm_influence;

/* Builds the tableau from the machine's posterior, in machine->work. */
fitd_status tableau_open(rvm_machine *machine, size_t most_changes, rvm_tableau *tableau);

/* Puts a function's column of T in each sheet's `column`. After a cancel, which the machine's run records, it may
 * not. */
void tableau_load(rvm_tableau *tableau, size_t slot);

/* Gives the function whose column is loaded a new variance. The machine's posterior is then out of date. */
void tableau_change(rvm_tableau *tableau, size_t slot, double variance);

static inline rvm_influence tableau_influence(double variance, double diagonal, double target)
{
    if (variance == 0)
        return (rvm_influence){diagonal, target, 1};
    double precision = 1 / variance, slack = -diagonal * precision;
    return (rvm_influence){(1 - slack) * precision, target * precision, slack};
}

#endif
