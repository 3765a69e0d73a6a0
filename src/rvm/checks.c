/* Checking a request for a fit. */
#include "rvm/checks.h"

#include <math.h>

#include "data/checks.h"
#include "rvm/solver/candidates.h"
#include "rvm/solver/solve.h"

enum { CELLS_BETWEEN_CHECKS = 1 << 20 };

/* Weights count rows. Outside this range the evidence would lose the digits that the solvers compare. */
static const double LEAST_TOTAL_WEIGHT = 1e-6, MOST_TOTAL_WEIGHT = 1e15;

/* γ, α and the variances are squares of a spread or of its inverse, times a factor of up to about 10²⁰. */
static const double LEAST_SPREAD = 1 / FITD_MAX_MAGNITUDE;

/* The most that a given noise level may differ from the target's spread, as a factor. */
static const double NOISE_RANGE = 1e50;

fitd_status checks_cells(fitd_run *run, const fitd_table *data, size_t begin, size_t end)
{
    for (size_t cell = begin * data->columns; cell < end * data->columns; cell++) {
        if ((cell + 1) % CELLS_BETWEEN_CHECKS == 0 && fitd_check(run) != FITD_OK)
            return fitd_status_of(run);
        if (fabs(data->values[cell]) <= FITD_MAX_MAGNITUDE)
            continue;
        if (isnan(data->values[cell]))
            fitd_fail_as(run, FITD_UNUSABLE, "missing_cell", "data",
                         "a cell is missing, and a relevance vector machine needs every input; fill it in, or leave "
                         "out its row or column");
        else
            fitd_fail(run, FITD_UNUSABLE, "data", "a cell is too large to compute with; the limit is %g",
                      FITD_MAX_MAGNITUDE);
        return fitd_locate(run, cell / data->columns, FITD_NONE, cell % data->columns);
    }
    return FITD_OK;
}

static fitd_status check_gamma(fitd_run *run, size_t columns, const fitd_rvm_options *options)
{
    if (options->kernel == FITD_LINEAR && options->width != FITD_WIDTH_AUTO)
        return fitd_fail(run, FITD_UNUSABLE, "gamma", "the linear kernel has no width; leave out gamma");
    if (options->width != FITD_WIDTH_GIVEN)
        return FITD_OK;
    if (options->gamma_length != 1 && options->gamma_length != columns)
        return fitd_fail(run, FITD_UNUSABLE, "gamma",
                         "gamma has %zu numbers; give one, or one for each of the %zu input columns",
                         options->gamma_length, columns);
    bool usable = true, some = false;
    for (size_t j = 0; j < options->gamma_length; j++) {
        usable &= options->gamma[j] >= 0 && isfinite(options->gamma[j]);
        some |= options->gamma[j] > 0;
    }
    if (!usable || !some)
        return fitd_fail(run, FITD_UNUSABLE, "gamma",
                         "gamma must be positive; in a list, some may be 0 to leave their columns out");
    return FITD_OK;
}

static fitd_status check_options(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options)
{
    if (data->rows == 0 || data->columns == 0)
        return fitd_fail(run, FITD_UNUSABLE, "data", "the data needs at least one row and one input column");
    if (data->columns > FITD_RVM_MAX_COLUMNS)
        return fitd_fail(run, FITD_TOO_LARGE, "data", "the data has %zu input columns, and the limit is %d",
                         data->columns, FITD_RVM_MAX_COLUMNS);
    if (!options->target == !options->labels)
        return fitd_fail(run, FITD_UNUSABLE, "target", "give one target: a number or a class for each row");
    if (options->labels && options->classes > FITD_RVM_MAX_CLASSES)
        return fitd_fail(run, FITD_UNUSABLE, "target", "the target has %zu classes, and the limit is %d",
                         options->classes, FITD_RVM_MAX_CLASSES);
    if (options->labels && options->noise_sd != 0)
        return fitd_fail(run, FITD_UNUSABLE, "noise_sd",
                         "noise_sd is for regression, and this target holds classes; leave it out, or set task");
    if (!(options->noise_sd >= 0 && options->noise_sd <= FITD_MAX_MAGNITUDE))
        return fitd_fail(run, FITD_UNUSABLE, "noise_sd", "noise_sd must be positive, and at most %g",
                         FITD_MAX_MAGNITUDE);
    return check_gamma(run, data->columns, options);
}

static fitd_status check_target(fitd_run *run, const fitd_rvm_options *options, size_t row)
{
    if (options->labels ? options->labels[row] < 0 : isnan(options->target[row]))
        fitd_fail_as(run, FITD_UNUSABLE, "missing_cell", "target",
                     "a target is missing; fill it in, or leave out its row");
    else if (options->target && fabs(options->target[row]) > FITD_MAX_MAGNITUDE)
        fitd_fail(run, FITD_UNUSABLE, "target", "a target is too large to compute with");
    else
        return FITD_OK;
    return fitd_locate(run, row, FITD_NONE, FITD_NONE);
}

fitd_status checks_request(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options)
{
    double total;
    if (check_options(run, data, options) != FITD_OK || checks_cells(run, data, 0, data->rows) != FITD_OK ||
        check_row_labels(run, options->labels, data->rows, options->classes, "target") != FITD_OK ||
        check_row_weights(run, options->row_weights, data->rows, "row_weights", &total) != FITD_OK)
        return fitd_status_of(run);
    bool seen[FITD_RVM_MAX_CLASSES] = {0};
    size_t classes = 0;
    for (size_t i = 0; i < data->rows; i++) {
        if (check_target(run, options, i) != FITD_OK)
            return fitd_status_of(run);
        if (options->labels && (!options->row_weights || options->row_weights[i] > 0) && !seen[options->labels[i]]) {
            seen[options->labels[i]] = true;
            classes++;
        }
    }
    if (!(total >= LEAST_TOTAL_WEIGHT && total <= MOST_TOTAL_WEIGHT))
        return fitd_fail(run, FITD_UNUSABLE, "row_weights",
                         "row_weights count copies of each row, and must sum to between %g and %g; these sum to %g",
                         LEAST_TOTAL_WEIGHT, MOST_TOTAL_WEIGHT, total);
    if (options->labels && classes < 2)
        return fitd_fail(run, FITD_UNUSABLE, "target",
                         "the target has only one class%s, and classification needs at least two",
                         options->classes > 1 ? " among the rows with weight" : "");
    return FITD_OK;
}

fitd_status checks_rows(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options)
{
    size_t candidates = candidates_count(rows, &RVM_KERNELS[options->kernel]),
           most = solve_most_functions(rows->outputs);
    if (options->solver == FITD_REESTIMATE && candidates > most)
        return fitd_fail(run, FITD_TOO_LARGE, "solver",
                         "the solver \"reestimate\" holds every basis function at once; its limit is %zu %s, and the "
                         "data has %zu. Use the solver \"sequential\"",
                         most, RVM_KERNELS[options->kernel].on_rows ? "distinct rows" : "columns", candidates);
    if (rows->scale < LEAST_SPREAD)
        return fitd_fail(run, FITD_UNUSABLE, "target", "the target varies too little to compute with; rescale it");
    double noise = options->noise_sd / rows->scale;
    if (options->noise_sd > 0 && !(noise > 1 / NOISE_RANGE && noise < NOISE_RANGE))
        return fitd_fail(run, FITD_UNUSABLE, "noise_sd", "noise_sd is out of all proportion to the target's spread, %g",
                         rows->target_sd);
    for (size_t j = 0; j < rows->columns; j++) {
        if (rows->sds[j] == 0)
            fitd_warn(run, "constant_column", j, "is constant, so it tells nothing of the target");
        if (rows->sds[j] > 0 && rows->sds[j] < LEAST_SPREAD) {
            fitd_fail(run, FITD_UNUSABLE, "data", "a column varies too little to compute with; rescale it");
            return fitd_locate(run, FITD_NONE, FITD_NONE, j);
        }
    }
    return FITD_OK;
}
