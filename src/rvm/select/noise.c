/* Checking the evidence's noise level against held-out rows.
 *
 * With many columns, some few functions fit any residuals. The evidence, which pays nothing for the freedom to choose
 * them, then takes the noise for signal: it ends with a vector for every few rows, and error bars far too narrow. A fit
 * with the noise fixed at the held-out error is sparse and honest, and is taken if it predicts better. If it does not,
 * the weights stay, and only the stated noise level is replaced. */
#include "rvm/select/select.h"

#include <math.h>

#include "rvm/select/cross_validation.h"
#include "rvm/solver/posterior.h"

enum { LEAST_ROWS = 20, ROWS_PER_VECTOR = 8 };

static const double BELIED = 1.35;        /* the held-out sd over the machine's */
static const double BETTER = 0.97;        /* of the mean absolute error, which a few rows sway less than the square */
static const double ALL_BUT_EXACT = 0.01; /* mean absolute error, in the target's sds */

static fitd_status review(fitd_run *scope, const rvm_machine *machine, uint64_t seed, rvm_verdict *verdict)
{
    const rvm_rows *rows = &machine->rows;
    double own = sqrt(posterior_noise(machine, machine->posterior.misfit));
    cross_validation *cv;
    rvm_trial estimated = {.dictionary = machine->dictionary}, fixed = estimated;
    fitd_report(scope, "noise", 0, NAN);
    if (cv_open(scope, rows, seed, &cv) != FITD_OK || cv_try(scope, cv, &estimated) != FITD_OK)
        return fitd_status_of(scope);
    double held_out = sqrt(2 * estimated.loss);
    if (held_out < BELIED * own || estimated.error < ALL_BUT_EXACT)
        return FITD_OK;
    fixed.noise_sd = held_out * rows->scale;
    fitd_report(scope, "noise", 1, NAN);
    if (cv_try(scope, cv, &fixed) != FITD_OK)
        return fitd_status_of(scope);
    verdict->refit = fixed.error < BETTER * estimated.error;
    verdict->noise_sd = sqrt(2 * (verdict->refit ? fixed : estimated).loss) * rows->scale;
    fitd_warn(scope, "noise_from_holdout", FITD_NONE,
              "the rows are few for %zu vectors, and the evidence put noise_sd too low, at %.3g; %s the error on "
              "held-out rows",
              machine->set.size - 1, own * rows->scale,
              verdict->refit ? "the fit was made again with noise_sd at" : "noise_sd is instead");
    return FITD_OK;
}

fitd_status noise_review(fitd_run *run, const rvm_machine *machine, uint64_t seed, rvm_verdict *verdict)
{
    *verdict = (rvm_verdict){0};
    if (machine->rows.count < LEAST_ROWS || ROWS_PER_VECTOR * (machine->set.size - 1) < machine->rows.count)
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, review(&scope, machine, seed, verdict));
}
