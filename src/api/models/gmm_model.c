/* A mixture as a JSON document. Shapes are checked here, and the numbers by the library. */
#include "api/models/gmm_model.h"

#include "api/models/gmm_columns.h"
#include "api/models/gmm_projection.h"

enum { PLAIN_VERSION = 1, VERSION = 2 };

#define CODE(code) {#code, 1u << FITD_##code}

const option_word GMM_STRUCTURE_WORDS[] = {
    {"auto", GMM_ALL_STRUCTURES},
    {"full", 1u << FITD_VVV},
    {"tied", 1u << FITD_EEE},
    {"diag", 1u << FITD_VVI},
    {"spherical", 1u << FITD_VII},
    CODE(EII),
    CODE(VII),
    CODE(EEI),
    CODE(VEI),
    CODE(EVI),
    CODE(VVI),
    CODE(EEE),
    CODE(VEE),
    CODE(EVE),
    CODE(VVE),
    CODE(EEV),
    CODE(VEV),
    CODE(EVV),
    CODE(VVV),
    {"E", 1u << FITD_EEE | GMM_ONE_COLUMN},
    {"V", 1u << FITD_VVV | GMM_ONE_COLUMN},
    {0},
};

/* A model has one structure, so "auto" is not among its words. */
static const option_word *const MODEL_STRUCTURE_WORDS = GMM_STRUCTURE_WORDS + 1;

fitd_status gmm_check_structures(fitd_run *run, unsigned structures, size_t columns, const char *field)
{
    if (!(structures & GMM_ONE_COLUMN) || columns == 1)
        return FITD_OK;
    return fitd_fail_as(
        run, FITD_UNUSABLE, "invalid_option", field,
        "covariance E and V are for one column, and there are %zu; use \"tied\" (EEE) or \"full\" (VVV)", columns);
}

static fitd_status read_means(const model_document *document, fitd_gmm *mixture)
{
    size_t shape[] = {FITD_NONE, FITD_NONE};
    if (model_read_numbers(document, "means", 2, shape, &mixture->means) != FITD_OK)
        return fitd_status_of(document->run);
    mixture->components = shape[0];
    mixture->columns = shape[1];
    if (shape[0] == 0 || shape[1] == 0)
        return model_fail(document, ".means is empty; it needs a row for each component");
    if (shape[0] > FITD_GMM_MAX_COMPONENTS)
        return model_fail(document, " has %zu components, and the limit is %d", shape[0], FITD_GMM_MAX_COMPONENTS);
    return FITD_OK;
}

static fitd_status read_structure(const model_document *document, gmm_model *model)
{
    unsigned set = 1u << (model_has(document, "variances") ? FITD_VVI : FITD_VVV);
    model->names_structure = model_has(document, "covariance");
    if (model->names_structure && model_read_word(document, "covariance", MODEL_STRUCTURE_WORDS, &set) != FITD_OK)
        return fitd_status_of(document->run);
    model->mixture.structure = (fitd_gmm_structure)__builtin_ctz(set);
    return gmm_check_structures(document->run, set, fitd_gmm_table_columns(&model->mixture), document->field);
}

static const char *covariance_name(fitd_gmm_structure structure)
{
    return fitd_gmm_axis_aligned(structure) ? "variances" : "covariances";
}

static size_t covariance_rank(fitd_gmm_structure structure)
{
    return fitd_gmm_axis_aligned(structure) ? 2 : 3;
}

static fitd_status read_covariances(const model_document *document, fitd_gmm *mixture, bool required)
{
    const char *name = covariance_name(mixture->structure);
    const char *other = covariance_name(fitd_gmm_axis_aligned(mixture->structure) ? FITD_VVV : FITD_VVI);
    if (model_has(document, other))
        return model_fail(document, " has %s, but covariance \"%s\" goes with %s alone", other,
                          fitd_gmm_structure_name(mixture->structure), name);
    if (!required && !model_has(document, name))
        return fitd_status_of(document->run);
    size_t shape[] = {mixture->components, fitd_gmm_table_columns(mixture), fitd_gmm_table_columns(mixture)};
    if (model_read_numbers(document, name, covariance_rank(mixture->structure), shape, &mixture->covariances) ==
            FITD_OK &&
        mixture->about)
        gmm_columns_narrow(mixture);
    return fitd_status_of(document->run);
}

static fitd_status read_parameters(const model_document *document, gmm_model *model, bool whole)
{
    fitd_gmm *mixture = &model->mixture;
    *model = (gmm_model){0};
    bool is_plain = !model_has(document, "levels") && !model_has(document, "transforms") &&
                    !model_has(document, "point_masses") && !model_has(document, "axes");
    if ((is_plain ? read_means(document, mixture) : gmm_columns_read(document, model)) != FITD_OK ||
        read_structure(document, model) != FITD_OK)
        return fitd_status_of(document->run);
    if (whole || model_has(document, "weights"))
        model_read_numbers(document, "weights", 1, (size_t[]){mixture->components}, &mixture->weights);
    if (model_has(document, "axes"))
        gmm_projection_read(document, mixture);
    else
        read_covariances(document, mixture, whole);
    mixture->heavy_tails = mixture->columns > 0 && model_has(document, "degrees_of_freedom");
    if (mixture->heavy_tails)
        model_read_numbers(document, "degrees_of_freedom", 0, NULL, &mixture->degrees_of_freedom);
    if (model_has(document, "rows"))
        model_read_number(document, "rows", &mixture->rows);
    if (model_has(document, "prior_rows"))
        model_read_number(document, "prior_rows", &mixture->prior_rows);
    model_read_columns(document, fitd_gmm_table_columns(mixture), &model->names);
    if (model_read_classes(document, &model->classes) == FITD_OK && model->classes.count > mixture->components)
        return model_fail(document, " has %zu classes, but only %zu components", model->classes.count,
                          mixture->components);
    return fitd_status_of(document->run);
}

fitd_status gmm_model_read(fitd_run *run, span text, gmm_model *model, const fitd_gmm_scorer **scorer)
{
    model_document document;
    if (model_open(run, text, "model", &document) != FITD_OK ||
        model_check_type(&document, "gmm", VERSION) != FITD_OK || read_parameters(&document, model, true) != FITD_OK)
        return fitd_status_of(run);
    return fitd_gmm_prepare(run, &model->mixture, scorer);
}

fitd_status gmm_model_read_start(fitd_run *run, span text, gmm_model *model)
{
    /* A misspelt member of a start that was typed by hand would silently give way to the default. */
    static const char *const MEMBERS[] = {"means",      "weights",    "covariances",       "variances",
                                          "covariance", "columns",    "classes",           "version",
                                          "rows",       "prior_rows", "degrees_of_freedom"};
    model_document document;
    if (model_open(run, text, "init", &document) != FITD_OK)
        return fitd_status_of(run);
    fitd_status status = model_has(&document, "type")
                             ? model_check_type(&document, "gmm", VERSION)
                             : model_check_members(&document, MEMBERS, sizeof MEMBERS / sizeof *MEMBERS);
    return status == FITD_OK ? read_parameters(&document, model, false) : status;
}

fitd_status gmm_model_show(fitd_run *run, const gmm_model *model, fitd_gmm *shown)
{
    gmm_model by_column = *model;
    if (model->mixture.projection.columns &&
        gmm_projection_marginals(run, &model->mixture, &by_column.mixture) != FITD_OK)
        return fitd_status_of(run);
    *shown = by_column.mixture;
    return shown->about ? gmm_columns_widen(run, &by_column, shown) : FITD_OK;
}

static void put_document(output *out, const char *key, const gmm_model *model, const fitd_gmm *mixture)
{
    size_t shape[] = {mixture->components, mixture->columns, mixture->columns};
    model_begin(out, key, "gmm", mixture->about || mixture->heavy_tails ? VERSION : PLAIN_VERSION);
    json_put_text(out, "covariance", fitd_gmm_structure_name(mixture->structure));
    model_put_columns(out, model->names, fitd_gmm_table_columns(mixture));
    if (model->classes.count > 0)
        model_put_classes(out, &model->classes);
    json_put_numbers(out, "weights", mixture->weights, 1, shape);
    json_put_numbers(out, "means", mixture->means, 2, shape);
    json_put_numbers(out, covariance_name(mixture->structure), mixture->covariances,
                     covariance_rank(mixture->structure), shape);
    if (mixture->about)
        gmm_columns_put(out, model);
    if (mixture->projection.columns)
        gmm_projection_put(out, &model->mixture);
    if (mixture->heavy_tails)
        json_put_number(out, "degrees_of_freedom", *mixture->degrees_of_freedom);
    if (mixture->rows > 0)
        json_put_number(out, "rows", mixture->rows);
    if (mixture->prior_rows > 0)
        json_put_number(out, "prior_rows", mixture->prior_rows);
    json_end_object(out);
}

void gmm_model_put(output *out, const char *key, const gmm_model *model)
{
    fitd_run scope;
    fitd_scope_open(&scope, out->run);
    fitd_gmm shown = {0};
    if (gmm_model_show(&scope, model, &shown) == FITD_OK)
        put_document(out, key, model, &shown);
    fitd_scope_close(&scope, fitd_status_of(&scope));
}
