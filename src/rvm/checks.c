/* Checking requests for fits and predictions. */
#include "rvm/checks.h"

#include "data/checks.h"
#include "rvm/inputs/groups.h"
#include "rvm/inputs/scales.h"
#include "rvm/model/checks.h"
#include "rvm/solver/solve.h"

/* Weights count rows. Outside this range the evidence would lose the digits that the solvers compare. */
static const double LEAST_TOTAL_WEIGHT = 1e-6, MOST_TOTAL_WEIGHT = 1e15;

/* The most that a given noise level may differ from the target's spread, as a factor. */
static const double NOISE_RANGE = 1e50;

static fitd_status refuse_cell(fitd_run *run, double value, size_t levels)
{
    if (isnan(value))
        return fitd_fail_as(run, FITD_UNUSABLE, "missing_cell", "data",
                            "a cell is missing, and the textbook's machine needs every input; fill it in, or fit "
                            "without numbers for gamma and the solver \"reestimate\"");
    if (levels)
        return fitd_fail(run, FITD_UNUSABLE, "data", "a cell is %g, and its column has %zu levels", value, levels);
    return fitd_fail(run, FITD_UNUSABLE, "data", "a cell is too large to compute with; the limit is %g",
                     FITD_MAX_MAGNITUDE);
}

static fitd_status check_cells(fitd_run *run, const fitd_table *data, size_t begin, size_t end, bool may_miss)
{
    for (size_t i = begin; i < end && check_sometimes(run, i + 1, data->columns) == FITD_OK; i++) {
        for (size_t j = 0; j < data->columns; j++) {
            double value = fitd_row(data, i)[j];
            if (is_usable_cell(value, fitd_levels(data, j)) || (may_miss && isnan(value)))
                continue;
            refuse_cell(run, value, fitd_levels(data, j));
            return fitd_locate(run, i, FITD_NONE, j);
        }
    }
    return fitd_status_of(run);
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
    if (options->kernel == FITD_POLYNOMIAL && (options->degree < 1 || options->degree > FITD_RVM_MAX_DEGREE))
        return fitd_fail(run, FITD_UNUSABLE, "degree", "degree must be from 1 to %d", FITD_RVM_MAX_DEGREE);
    if (options->labels && options->target_transform == FITD_TRANSFORM_LOG)
        return fitd_fail(
            run, FITD_UNUSABLE, "target_transform",
            "target_transform is for regression, and this target holds classes; leave it out, or set task");
    return check_gamma(run, data->columns, options);
}

static fitd_status check_textbook(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options)
{
    const char *field = options->target_transform == FITD_TRANSFORM_LOG ? "target_transform" : NULL;
    for (size_t j = 0; j < data->columns; j++)
        field = fitd_levels(data, j)                                                  ? "categorical"
                : options->transforms && options->transforms[j] == FITD_TRANSFORM_LOG ? "transform"
                                                                                      : field;
    if (!field)
        return FITD_OK;
    return fitd_fail(run, FITD_UNUSABLE, field,
                     "numbers for gamma, or the solver \"reestimate\", ask for the textbook's machine, which takes "
                     "numbers as they are; leave them out, or leave out %s",
                     field);
}

static bool lacks_target(const fitd_rvm_options *options, size_t row)
{
    return options->labels ? options->labels[row] < 0 : isnan(options->target[row]);
}

static fitd_status check_target(fitd_run *run, const fitd_rvm_options *options, size_t row)
{
    if (lacks_target(options, row) && fitd_rvm_is_textbook(options))
        fitd_fail_as(run, FITD_UNUSABLE, "missing_cell", "target",
                     "a target is missing; fill it in, or leave out its row");
    else if (options->target && fabs(options->target[row]) > FITD_MAX_MAGNITUDE)
        fitd_fail(run, FITD_UNUSABLE, "target", "a target is too large to compute with");
    else if (options->target && options->target_transform == FITD_TRANSFORM_LOG && options->target[row] <= 0 &&
             weight_of(options->row_weights, row) > 0)
        fitd_fail(run, FITD_UNUSABLE, "target_transform", "a target is %g, and only a positive one has a logarithm",
                  options->target[row]);
    else
        return FITD_OK;
    return fitd_locate(run, row, FITD_NONE, FITD_NONE);
}

static fitd_status ignore_rows_without_target(fitd_run *run, size_t rows, fitd_rvm_options *options)
{
    size_t count = 0, first = 0;
    for (size_t i = 0; i < rows; i++) {
        if (check_target(run, options, i) != FITD_OK)
            return fitd_status_of(run);
        if (lacks_target(options, i) && count++ == 0)
            first = i;
    }
    if (count == rows)
        return fitd_fail_as(run, FITD_UNUSABLE, "missing_cell", "target", "every row's target is missing");
    double *weights = count ? fitd_alloc(run, rows, sizeof *weights) : NULL;
    if (!weights)
        return fitd_status_of(run);
    for (size_t i = 0; i < rows; i++)
        weights[i] = lacks_target(options, i) ? 0 : weight_of(options->row_weights, i);
    options->row_weights = weights;
    if (count == 1)
        fitd_warn(run, "ignored_row", FITD_NONE, "row %zu has no target, and was left out", first);
    else
        fitd_warn(run, "ignored_row", FITD_NONE, "%zu rows have no target, and were left out; the first is row %zu",
                  count, first);
    return FITD_OK;
}

static fitd_status check_classes(fitd_run *run, size_t rows, const fitd_rvm_options *options)
{
    int32_t first = -1;
    for (size_t i = 0; i < rows; i++) {
        if (weight_of(options->row_weights, i) == 0)
            continue;
        if (first >= 0 && options->labels[i] != first)
            return FITD_OK;
        first = options->labels[i];
    }
    return fitd_fail(run, FITD_UNUSABLE, "target",
                     "the target has only one class%s, and classification needs at least two",
                     options->classes > 1 ? " among the rows with weight" : "");
}

static fitd_status check_spread(fitd_run *run, size_t rows, const fitd_rvm_options *options)
{
    double mean, sd;
    if (rows_describe(run, &(fitd_table){rows, 1, (double *)options->target, NULL}, options->row_weights, &mean, &sd) !=
        FITD_OK)
        return fitd_status_of(run);
    double scale = rows_target_scale(mean, sd),
           noise = options->noise_sd / (options->target_transform == FITD_TRANSFORM_LOG ? 1 : scale);
    if (scale < LEAST_SPREAD)
        return fitd_fail(run, FITD_UNUSABLE, "target", "the target varies too little to compute with; rescale it");
    if (options->noise_sd > 0 && !(noise > 1 / NOISE_RANGE && noise < NOISE_RANGE))
        return fitd_fail(run, FITD_UNUSABLE, "noise_sd", "noise_sd is out of all proportion to the target's spread, %g",
                         sd);
    return FITD_OK;
}

fitd_status checks_request(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                           const double **weights)
{
    bool textbook = fitd_rvm_is_textbook(options);
    fitd_rvm_options known = *options;
    double total;
    if (check_options(run, data, options) != FITD_OK || (textbook && check_textbook(run, data, options) != FITD_OK) ||
        check_cells(run, data, 0, data->rows, !textbook) != FITD_OK ||
        check_row_labels(run, options->labels, data->rows, options->classes, "target") != FITD_OK ||
        ignore_rows_without_target(run, data->rows, &known) != FITD_OK ||
        check_row_weights(run, known.row_weights, data->rows, "row_weights", &total) != FITD_OK)
        return fitd_status_of(run);
    if (!(total >= LEAST_TOTAL_WEIGHT && total <= MOST_TOTAL_WEIGHT))
        return fitd_fail(run, FITD_UNUSABLE, "row_weights",
                         "row_weights count copies of each row, and must sum to between %g and %g; these sum to %g",
                         LEAST_TOTAL_WEIGHT, MOST_TOTAL_WEIGHT, total);
    *weights = known.row_weights;
    return (options->labels ? check_classes : check_spread)(run, data->rows, &known);
}

fitd_status checks_textbook_rows(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options)
{
    bool on_rows = RVM_KERNELS[options->kernel].on_rows, is_searched = on_rows && options->width != FITD_WIDTH_GIVEN;
    size_t functions = on_rows ? rows->count : 0, most = solve_most_functions(rows->outputs);
    for (size_t j = 0; !is_searched && j < rows->columns; j++) { /* the search checks its own columns */
        if (scales_check_spread(run, j, rows->sds[j], "constant") != FITD_OK)
            return fitd_status_of(run);
        functions += !on_rows && rows->sds[j] > 0;
    }
    if (options->solver == FITD_REESTIMATE && functions > most)
        return fitd_fail(run, FITD_TOO_LARGE, "solver",
                         "the solver \"reestimate\" holds every basis function at once; its limit is %zu %s, and the "
                         "data has %zu. Use the solver \"sequential\"",
                         most, on_rows ? "distinct rows" : "columns", functions);
    return FITD_OK;
}

fitd_status checks_result(fitd_run *run, const fitd_rvm_result *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    bool finite = checks_model(&scope, &result->model) == FITD_OK;
    fitd_scope_close(&scope, FITD_OK);
    for (size_t i = 0; i < result->model.count; i++)
        finite &= isfinite(result->alphas[i]) && result->alphas[i] > 0;
    for (size_t i = 0; i <= result->iterations; i++)
        finite &= isfinite(result->history[i]);
    if (finite)
        return FITD_OK;
    return fitd_fail(run, FITD_UNUSABLE, "data",
                     "the model's numbers would be too large or too small to hold; rescale the inputs or the target");
}

fitd_status checks_prediction(fitd_run *run, const fitd_rvm *model, const fitd_table *data, size_t begin, size_t end,
                              const fitd_rvm_predictions *predictions)
{
    if (data->columns != model->columns)
        return fitd_fail(run, FITD_UNUSABLE, "data", "the model has %zu input columns, and the data has %zu",
                         model->columns, data->columns);
    if ((predictions->lower || predictions->upper) && !(predictions->level > 0 && predictions->level < 1))
        return fitd_fail(run, FITD_UNUSABLE, "level", "level is a probability above 0 and below 1, such as 0.95");
    fitd_table typed = {data->rows, data->columns, data->values, model->encoding.levels};
    return check_cells(run, &typed, begin, end, fitd_rvm_is_automatic(model));
}
