/* Checking the evidence's noise level against held-out rows.
 *
 * With many columns, some few functions fit any residuals. The evidence, which pays nothing for the freedom to choose
 * them, then takes the noise for signal: it ends with a vector for every few rows, and error bars far too narrow. A fit
 * with the noise fixed at the held-out error is sparse and honest, and is taken if it predicts as well. */
#include "rvm/noise.h"

#include <math.h>

#include "rvm/holdout.h"
#include "rvm/posterior.h"

enum { LEAST_ROWS = 20, ROWS_PER_VECTOR = 8 };

static const double SD_PER_ERROR = 1.2533141373155003; /* √(π / 2), of a normal distribution */
static const double BELIED = 1.25, FAR_OFF = 2.5;      /* the held-out sd over the machine's */
static const double LEEWAY = 1.1;                      /* in the error, for mending error bars that are far off */
static const double ALL_BUT_EXACT = 0.01;              /* of the target's sd */

static fitd_status review(fitd_run *scope, const rvm_machine *machine, uint64_t seed, double *noise_sd)
{
    const rvm_rows *rows = &machine->rows;
    double own = sqrt(posterior_noise(machine, machine->posterior.misfit));
    rvm_holdout *holdout;
    rvm_trial estimated = {.dictionary = machine->dictionary}, fixed = estimated;
    fitd_report(scope, "noise", 0, NAN);
    if (holdout_open(scope, rows, seed, &holdout) != FITD_OK || holdout_try(scope, holdout, &estimated) != FITD_OK)
        return scope->error.status;
    double held_out = SD_PER_ERROR * estimated.error;
    if (held_out < BELIED * own || held_out < ALL_BUT_EXACT)
        return FITD_OK;
    fixed.noise_sd = held_out * rows->scale;
    fitd_report(scope, "noise", 1, NAN);
    if (holdout_try(scope, holdout, &fixed) != FITD_OK)
        return scope->error.status;
    if (fixed.error <= (held_out > FAR_OFF * own ? LEEWAY : 1) * estimated.error) {
        *noise_sd = SD_PER_ERROR * fixed.error * rows->scale;
        fitd_warn(
            scope, "noise_from_holdout", FITD_NONE,
            "the evidence took noise for signal, with %zu vectors and a noise_sd of %.3g; noise_sd was instead set "
            "to the error on held-out rows",
            machine->pool.size - 1, own * rows->scale);
    } else if (held_out > FAR_OFF * own) {
        fitd_warn(scope, "narrow_error_bars", FITD_NONE,
                  "the rows are few for this target: held-out rows were missed by about %.3g, and noise_sd is %.3g",
                  fixed.noise_sd, own * rows->scale);
    }
    return FITD_OK;
}

fitd_status noise_review(fitd_run *run, const rvm_machine *machine, uint64_t seed, double *noise_sd)
{
    *noise_sd = 0;
    if (machine->rows.count < LEAST_ROWS || ROWS_PER_VECTOR * (machine->pool.size - 1) < machine->rows.count)
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, review(&scope, machine, seed, noise_sd));
}
