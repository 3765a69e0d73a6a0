/* POST /v1/gmm/fit: a table in, a mixture out. */
#include "api/routes/gmm_fit.h"

#include <math.h>

#include "api/routes/gmm_bootstrap.h"

static const option_word AUTO[] = {{"auto", 0}, {0}};

/* In the order of fitd_gmm_criterion, so that these also name the members of a reply. */
static const option_word CRITERIA[] = {{"bic", FITD_BIC}, {"aic", FITD_AIC}, {"icl", FITD_ICL}, {0}};

static const option_word METHODS[] = {
    {"automatic", FITD_AUTOMATIC}, {"maximum_likelihood", FITD_MAXIMUM_LIKELIHOOD}, {0}};
static const option_word TAILS[] = {
    {"auto", FITD_TAILS_AUTO}, {"normal", FITD_TAILS_NORMAL}, {"heavy", FITD_TAILS_HEAVY}, {0}};
static const char *const POOLINGS[] = {[FITD_TOWARD_DIAGONAL] = "diagonal", [FITD_TOWARD_FULL] = "full"};

#define LIBRARY(name, type) OPTION(#name, type, gmm_fitting, options.name)

static const option OPTIONS[] = {
    {OPTION("components", OPTION_COUNTS, gmm_fitting, components),
     .about = "how many components, or the counts to choose among", .least = 1, .most = FITD_GMM_MAX_COMPONENTS,
     .words = AUTO, .elsewhere = "n_components G k n_clusters clusters centers num_components"},
    {LIBRARY(method, OPTION_WORD), .about = "look for the groups, or maximise the likelihood of plain Gaussians",
     .words = METHODS},
    {LIBRARY(tails, OPTION_WORD), .about = "Gaussian components, or Student's t", .words = TAILS,
     .elsewhere = "robust distribution df"},
    {OPTION("covariance", OPTION_WORDS, gmm_fitting, options.structures),
     .about = "the covariance structures to choose among, by maximum likelihood", .words = GMM_STRUCTURE_WORDS,
     .elsewhere = "covariance_type modelNames modelName structure"},
    {LIBRARY(criterion, OPTION_WORD), .about = "what ranks maximum-likelihood fits", .words = CRITERIA},
    {OPTION("init", OPTION_DOCUMENT, gmm_fitting, init), .about = "a model from which EM starts",
     .elsewhere = "means_init weights_init precisions_init init_params warm_start initialization start means model"},
    {LIBRARY(starts, OPTION_COUNT), .about = "how many starts to try", .least = 1, .most = FITD_GMM_MAX_STARTS,
     .elsewhere = "n_init nstart restarts"},
    {LIBRARY(max_iterations, OPTION_COUNT), .about = "the most iterations of EM", .most = FITD_GMM_MAX_ITERATIONS,
     .elsewhere = "max_iter itmax maxit iter.max n_iter iterations"},
    {LIBRARY(tolerance, OPTION_NUMBER), .about = "the log-likelihood for each row that EM may leave still to gain",
     .most = INFINITY, .elsewhere = "tol eps epsilon"},
    {LIBRARY(accelerate, OPTION_FLAG), .about = "whether EM may take longer steps"},
    {LIBRARY(regularization, OPTION_NUMBER), .about = "is added to each variance", .most = FITD_MAX_MAGNITUDE,
     .elsewhere = "reg_covar ridge prior"},
    {LIBRARY(unbiased, OPTION_FLAG), .about = "whether variances get the correction for n − 1", .elsewhere = "ddof"},
    {OPTION("known_labels", OPTION_PER_ROW, gmm_fitting, known_labels),
     .about = "the class of the rows for which it is known", .elsewhere = "y class classes labels target"},
    {OPTION("bootstrap", OPTION_COUNT, gmm_fitting, options.replicates),
     .about = "replicates for standard errors, stability and a test of the count", .most = FITD_GMM_MAX_REPLICATES,
     .elsewhere = "nboot B n_boot n_bootstrap replicates resamples"},
    {OPTION("include", OPTION_WORDS, gmm_fitting, rows.include), .about = "the results to return beside the model",
     .words = GMM_INCLUDE_WORDS, .elsewhere = "trace outputs"},
    {0},
};

/* Reading */

/* The first option of the request that only maximum likelihood takes, or NULL. */
static const char *textbook_option(const api_call *call, const fitd_gmm_options *options)
{
    static const char *const NAMES[] = {"covariance", "init", "criterion", "regularization", "unbiased"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (call_has_option(call, NAMES[i]))
            return NAMES[i];
    return options->accelerate ? NULL : "accelerate";
}

static fitd_status settle_method(const api_call *call, fitd_gmm_options *options)
{
    const char *textbook = textbook_option(call, options);
    if (textbook && call_has_option(call, "method") && options->method == FITD_AUTOMATIC)
        return fitd_fail_as(call->run, FITD_UNUSABLE, "invalid_option", textbook,
                            "%s is for the method \"maximum_likelihood\"; leave it out, or leave out method", textbook);
    options->method = textbook ? FITD_MAXIMUM_LIKELIHOOD : options->method;
    if (!call_has_option(call, "tails"))
        options->tails = fitd_gmm_defaults(options->method).tails;
    return FITD_OK;
}

/* A CSV reply has no place for anything but the results for each row. */
static void drop_reports(api_call *call, gmm_fitting *self)
{
    self->rows.include &= ~(unsigned)(GMM_TRACE | GMM_PROFILE | GMM_CANDIDATE_MODELS);
    if (self->options.replicates > 0)
        fitd_warn(call->run, "ignored_option", FITD_NONE, "a CSV reply has no place for the bootstrap; ask for JSON");
    self->options.replicates = 0;
}

fitd_status gmm_fit_read_options(api_call *call, gmm_fitting *self)
{
    *self =
        (gmm_fitting){.options = fitd_gmm_defaults(FITD_AUTOMATIC), .rows.include = GMM_LABELS | GMM_RESPONSIBILITIES};
    fitd_gmm_options *options = &self->options;
    if (call_read_options(call, self) != FITD_OK || settle_method(call, options) != FITD_OK)
        return fitd_status_of(call->run);
    if (options->structures == 0)
        return fitd_fail_as(call->run, FITD_UNUSABLE, "invalid_option", "covariance",
                            "covariance is an empty list; name a structure, such as \"full\", or \"auto\" for all");
    options->counts = self->components.counts;
    options->count_length = self->components.length;
    options->stops_at_noise = !call_has_option(call, "tolerance");
    options->weights_are_scaled = call_has_option(call, "effective_rows");
    options->seed = call->shared.seed;
    if (!call->writer->has_members)
        drop_reports(call, self);
    options->trace = self->rows.include & GMM_TRACE;
    options->candidate_models = self->rows.include & GMM_CANDIDATE_MODELS;
    if (!self->init.bytes)
        return FITD_OK;
    if (gmm_model_read_start(call->run, self->init, &self->start) != FITD_OK)
        return fitd_status_of(call->run);
    options->init = &self->start.mixture;
    if (self->start.names_structure && !call_has_option(call, "covariance"))
        options->structures = 1u << self->start.mixture.structure;
    return FITD_OK;
}

fitd_status gmm_fit_refuse_per_row(api_call *call, gmm_fitting *self)
{
    self->rows.include &= call_has_option(call, "include") ? ~0u : 0;
    if (self->rows.include & ~(GMM_TRACE | GMM_CANDIDATE_MODELS))
        return fitd_fail_as(call->run, FITD_UNUSABLE, "invalid_option", "include",
                            "include takes no profile, and no results for each row, where the rows lie in several "
                            "files; predict them with the model");
    return FITD_OK;
}

static fitd_status read_known_labels(api_call *call, gmm_fitting *self)
{
    call_column found;
    table_classes *classes = &self->model.classes;
    fitd_status status = call_read_per_row(call, "known_labels", self->known_labels, &found);
    if (status == FITD_OK && found.table)
        status = table_take_classes(call->run, found.table, found.column, "known_labels", TABLE_ALLOW_MISSING, classes);
    self->options.classes = classes->count;
    self->options.known_labels = self->rows.known_labels = classes->count > 0 ? classes->labels : NULL;
    return status;
}

/* A start with named columns picks them from a table with names, as a model does for a prediction. */
static fitd_status choose_inputs(api_call *call, const gmm_model *start)
{
    if (start->names && call->table.names)
        return call_match_inputs(call, TABLE_BOOLEANS_AS_NUMBERS, start->names, NULL,
                                 fitd_gmm_table_columns(&start->mixture));
    return call_choose_inputs(call, GMM_INPUT_RULES);
}

fitd_status gmm_fit_take_inputs(api_call *call, gmm_fitting *self)
{
    if (call_read_weights(call, &self->options.row_weights) != FITD_OK || read_known_labels(call, self) != FITD_OK ||
        choose_inputs(call, &self->start) != FITD_OK ||
        gmm_check_structures(call->run, self->options.structures, call->inputs.count, "covariance") != FITD_OK)
        return fitd_status_of(call->run);
    self->options.structures &= GMM_ALL_STRUCTURES;
    self->model.names = call->inputs.names;
    self->model.levels = call->inputs.levels;
    fitd_transform usual = self->options.method == FITD_AUTOMATIC ? FITD_TRANSFORM_AUTO : FITD_TRANSFORM_NONE;
    if (call_read_transforms(call, usual, &self->options.transforms) != FITD_OK ||
        (self->rows.include & GMM_PROFILE && gmm_profile_read(call, &self->profile) != FITD_OK))
        return fitd_status_of(call->run);
    return call_take_inputs(call, TABLE_ALLOW_MISSING, &self->data);
}

/* The numeric columns that the fit has found to be categories get their levels. */
static fitd_status adopt_levels(api_call *call, const fitd_gmm *mixture)
{
    for (size_t j = 0; mixture->about && j < mixture->table_columns && !fitd_failed(call->run); j++) {
        fitd_gmm_column *about = (fitd_gmm_column *)&mixture->about[j];
        table_classes *levels = &call->inputs.levels[j];
        if (!about->continuous && about->values)
            table_adopt_levels(call->run, levels, about->values, about->count);
        else if (!about->continuous && levels->kind != TABLE_TEXT)
            about->values = levels->numbers;
    }
    return fitd_status_of(call->run);
}

/* Writing */

static void put_scores(output *out, const fitd_gmm_candidate *candidate)
{
    json_put_count(out, "free_parameters", candidate->free_parameters);
    json_put_flag(out, "converged", candidate->converged);
    json_put_number(out, "log_likelihood", candidate->log_likelihood);
    for (size_t i = 0; i < FITD_GMM_CRITERIA; i++)
        json_put_number(out, CRITERIA[i].text, candidate->criteria[i]);
    json_put_number(out, "entropy", candidate->entropy);
    json_put_number(out, "smallest_share", candidate->smallest_share);
}

static void put_candidate(output *out, gmm_model model, const fitd_gmm_candidate *candidate)
{
    json_begin_object(out, NULL);
    json_put_count(out, "components", candidate->components);
    json_put_text(out, "covariance", fitd_gmm_structure_name(candidate->structure));
    if (candidate->pooling)
        json_put_text(out, "pooling", POOLINGS[candidate->pooling]);
    if (candidate->failure) {
        json_put_text(out, "error", candidate->failure);
    } else {
        json_put_number(out, "score", candidate->score);
        json_put_flag(out, "refined", candidate->refined);
        put_scores(out, candidate);
        json_put_flag(out, "doubtful", candidate->doubtful);
    }
    model.mixture = candidate->model;
    if (model.mixture.weights)
        gmm_model_put(out, "model", &model);
    json_end_object(out);
}

static void put_trace(output *out, gmm_model model, const fitd_gmm_result *result)
{
    json_begin_array(out, "trace");
    for (size_t i = 0; i <= result->iterations && output_goes_on(out); i++) {
        model.mixture = result->trace[i];
        gmm_model_put(out, NULL, &model);
    }
    json_end_array(out);
}

static void put_result(output *out, const gmm_fitting *self, const fitd_gmm_result *result)
{
    gmm_model_put(out, "model", &self->model);
    json_put_text(out, "method", METHODS[self->options.method].text);
    json_put_count(out, "rows", self->data.rows);
    json_put_count(out, "components", result->model.components);
    json_put_count(out, "iterations", result->iterations);
    put_scores(out, &result->chosen);
    json_put_numbers(out, "log_likelihood_history", result->history, 1, (size_t[]){result->iterations + 1});
    json_begin_array(out, "candidates");
    for (size_t i = 0; i < result->candidate_count && output_goes_on(out); i++)
        put_candidate(out, self->model, &result->candidates[i]);
    json_end_array(out);
    if (result->trace)
        put_trace(out, self->model, result);
}

fitd_status gmm_fit_finish(api_call *call, gmm_fitting *self)
{
    fitd_run *run = call->run;
    self->rows.model = &self->model;
    self->rows.data = &self->data;

    /* A search's reply is reserved at its smallest, so that no request is refused for a count that it would not
     * choose. */
    self->model.mixture.components = fitd_gmm_fewest_components(&self->options);
    row_plan plan = gmm_plan_rows(call, &self->rows);
    fitd_gmm_result result;
    if (call_reserve(call, fitd_gmm_fit_memory(&self->data, &self->options), &plan) != FITD_OK ||
        fitd_gmm_fit(run, &self->data, &self->options, &result) != FITD_OK)
        return fitd_status_of(run);

    self->model.mixture = result.model;
    adopt_levels(call, &result.model);
    plan = gmm_plan_rows(call, &self->rows);
    if (fitd_failed(run) || call_reserve(call, 0, &plan) != FITD_OK ||
        fitd_gmm_prepare(run, &self->model.mixture, &self->rows.scorer) != FITD_OK)
        return fitd_status_of(run);
    bool profiled = self->rows.include & GMM_PROFILE;
    if (profiled && fitd_gmm_describe(run, self->rows.scorer, &self->data, &self->profile.others, &self->options,
                                      &self->profile.figures) != FITD_OK)
        return fitd_status_of(run);
    gmm_bootstrap bootstrap = {0};
    if (self->options.replicates > 0 &&
        gmm_bootstrap_summarise(run, &self->model, &result, self->options.replicates, &bootstrap) != FITD_OK)
        return fitd_status_of(run);
    if (call_begin_reply(call))
        put_result(&call->out, self, &result);
    if (profiled)
        gmm_profile_put(call, &self->profile, result.model.components);
    if (bootstrap.asked > 0)
        gmm_bootstrap_put(&call->out, &bootstrap);
    return call_end_reply(call, &plan, NULL);
}

static fitd_status serve(api_call *call)
{
    gmm_fitting self;
    if (gmm_fit_read_options(call, &self) != FITD_OK || call_read_table(call) != FITD_OK ||
        gmm_fit_take_inputs(call, &self) != FITD_OK)
        return fitd_status_of(call->run);
    return gmm_fit_finish(call, &self);
}

const api_route gmm_fit_route = {
    .path = "/v1/gmm/fit",
    .about = "fit a mixture, and so find the groups in a table",
    .reports_progress = true,
    .shared = ROUTE_TABLE | ROUTE_KEEP | ROUTE_DECIMALS | ROUTE_SEED | ROUTE_ROW_WEIGHTS | ROUTE_COLUMN_TYPES |
              ROUTE_EFFECTIVE_ROWS,
    .options = OPTIONS,
    .serve = serve,
};
