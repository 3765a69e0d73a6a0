/* A relevance vector machine as a JSON document. Shapes are checked here, and the numbers by the library. docs/rvm.md
 * describes the members. */
#include "api/models/rvm_model.h"

#include <math.h>

/* Version 1 is the textbook's machine with the rbf or the linear kernel. */
enum { NEWEST_VERSION = 2 };

enum { TEXTBOOK, AUTOMATIC };

static const option_word METHODS[] = {{"textbook", TEXTBOOK}, {"automatic", AUTOMATIC}, {0}};

const option_word RVM_TASK_WORDS[] = {{"regression", RVM_REGRESSION}, {"classification", RVM_CLASSIFICATION}, {0}};
const option_word RVM_KERNEL_WORDS[] = {{"rbf", FITD_RBF},          {"linear", FITD_LINEAR},
                                        {"matern", FITD_MATERN},    {"polynomial", FITD_POLYNOMIAL},
                                        {"auto", FITD_KERNEL_AUTO}, {0}};

/* With more than two classes, the bias and each weight are arrays. */
static size_t class_rank(const fitd_rvm *machine)
{
    return fitd_rvm_outputs(machine->classes) > 1;
}

static bool has_landmarks(const fitd_rvm *machine)
{
    return fitd_rvm_is_automatic(machine) ||
           (machine->classes == 0 && (machine->kernel == FITD_RBF || machine->kernel == FITD_MATERN));
}

/* Reading */

static bool is_whole_below(double number, size_t bound)
{
    return number >= 0 && number < (double)bound && number == floor(number);
}

static fitd_status read_kind(const model_document *document, rvm_model *model)
{
    unsigned task = RVM_REGRESSION, kernel = FITD_RBF;
    double columns = 0;
    model_read_word(document, "task", RVM_TASK_WORDS, &task);
    model_read_word(document, "kernel", RVM_KERNEL_WORDS, &kernel);
    model_read_number(document, "column_count", &columns);
    if (model_read_classes(document, &model->classes) != FITD_OK)
        return fitd_status_of(document->run);
    if (columns == 0 || !is_whole_below(columns, FITD_RVM_MAX_COLUMNS + 1))
        return model_fail(document, ".column_count should be a whole number from 1 to %d, and is %g",
                          FITD_RVM_MAX_COLUMNS, columns);
    if (task == RVM_CLASSIFICATION && model->classes.count < 2)
        return model_fail(document, " is for classification, and needs at least two classes");
    if (task == RVM_REGRESSION && model->classes.count > 0)
        return model_fail(document, " is for regression, and should have no classes");
    model->machine = (fitd_rvm){.kernel = kernel, .columns = (size_t)columns, .classes = model->classes.count};
    return model_read_columns(document, model->machine.columns, &model->names);
}

static fitd_status read_list(const model_document *document, const char *name, size_t length, double **values)
{
    return model_read_numbers(document, name, 1, &length, values);
}

static fitd_status read_indexes(const model_document *document, const char *name, size_t columns, size_t *count,
                                size_t **indexes)
{
    double *numbers;
    *count = FITD_NONE;
    if (model_read_numbers(document, name, 1, count, &numbers) != FITD_OK)
        return fitd_status_of(document->run);
    *indexes = fitd_alloc(document->run, *count, sizeof **indexes);
    for (size_t i = 0; *indexes && i < *count; i++) {
        if (!is_whole_below(numbers[i], columns))
            return model_fail(document, ".%s should be column indexes below %zu, and holds %g", name, columns,
                              numbers[i]);
        (*indexes)[i] = (size_t)numbers[i];
    }
    return fitd_status_of(document->run);
}

static fitd_status read_encoding(const model_document *document, rvm_model *model)
{
    fitd_rvm_encoding *encoding = &model->machine.encoding;
    size_t columns = model->machine.columns;
    double version = 0;
    unsigned method = TEXTBOOK;
    if (model_read_number(document, "version", &version) != FITD_OK || version == 1 ||
        model_read_word(document, "method", METHODS, &method) != FITD_OK || method == TEXTBOOK)
        return fitd_status_of(document->run);
    table_classes *levels = NULL;
    if (model_read_levels(document, columns, &levels) == FITD_OK)
        encoding->levels = table_level_counts(document->run, levels, columns);
    model->levels = levels;
    read_list(document, "fills", columns, &encoding->fills);
    read_list(document, "log_floors", columns, &encoding->log_floors);
    if (model_has(document, "flagged_columns"))
        read_indexes(document, "flagged_columns", columns, &encoding->flag_count, &encoding->flagged);
    return fitd_status_of(document->run);
}

static fitd_status read_flags(const model_document *document, fitd_rvm *machine)
{
    size_t flags = machine->encoding.flag_count;
    double *gamma, *all = fitd_alloc(document->run, fitd_rvm_features(machine), sizeof *all);
    model_read_numbers(document, "flags", 2, (size_t[]){machine->count, flags}, &machine->flags);
    if (read_list(document, "flag_gamma", flags, &gamma) != FITD_OK)
        return fitd_status_of(document->run);
    memcpy(all, machine->gamma, machine->columns * sizeof *all);
    memcpy(all + machine->columns, gamma, flags * sizeof *all);
    machine->gamma = all;
    return FITD_OK;
}

static fitd_status read_centres(const model_document *document, fitd_rvm *machine)
{
    size_t shape[] = {FITD_NONE, machine->columns};
    double degree = 0;
    if (machine->kernel == FITD_POLYNOMIAL && model_read_number(document, "degree", &degree) == FITD_OK &&
        !is_whole_below(degree, FITD_RVM_MAX_DEGREE + 1))
        return model_fail(document, ".degree should be a whole number from 1 to %d, and is %g", FITD_RVM_MAX_DEGREE,
                          degree);
    read_list(document, "gamma", machine->columns, &machine->gamma);
    if (model_read_numbers(document, "vectors", 2, shape, &machine->vectors) != FITD_OK)
        return fitd_status_of(document->run);
    machine->degree = (size_t)degree;
    machine->count = shape[0];
    return machine->encoding.flag_count > 0 ? read_flags(document, machine) : FITD_OK;
}

static fitd_status read_terms(const model_document *document, fitd_rvm *machine)
{
    if (read_indexes(document, "vectors", machine->columns, &machine->count, &machine->picked) == FITD_OK &&
        fitd_rvm_is_automatic(machine))
        read_list(document, "vector_levels", machine->count, &machine->picked_levels);
    return fitd_status_of(document->run);
}

static void read_error_bars(const model_document *document, fitd_rvm *machine)
{
    size_t square[] = {machine->count + 1, machine->count + 1};
    model_read_number(document, "noise_sd", &machine->response.noise_sd);
    model_read_numbers(document, "covariance_factor", 2, square, &machine->covariance_factor);
}

static void read_landmarks(const model_document *document, fitd_rvm *machine)
{
    fitd_rvm_landmarks *landmarks = &machine->landmarks;
    size_t shape[] = {FITD_NONE, machine->columns};
    model_read_numbers(document, "landmarks", 2, shape, &landmarks->points);
    landmarks->count = shape[0];
    model_read_number(document, "landmark_radius", &landmarks->radius);
    if (machine->classes == 0)
        model_read_number(document, "target_sd", &machine->response.target_sd);
    if (!fitd_rvm_is_automatic(machine))
        return;
    read_list(document, "landmark_gamma", machine->columns, &landmarks->gamma);
    read_list(document, "landmark_shares", landmarks->count, &landmarks->shares);
}

static void read_response(const model_document *document, size_t classes, fitd_rvm_response *response)
{
    if (classes) {
        model_read_number(document, "temperature", &response->temperature);
        model_read_number(document, "smoothing", &response->smoothing);
        read_list(document, "class_shares", classes, &response->class_shares);
        return;
    }
    unsigned transform = FITD_TRANSFORM_NONE;
    model_read_word(document, "target_transform", TRANSFORM_WORDS + FITD_TRANSFORM_NONE, &transform);
    response->log_target = transform == FITD_TRANSFORM_LOG;
    model_read_number(document, "target_mean", &response->target_mean);
    model_read_number(document, "noise_slope", &response->noise_slope);
}

fitd_status rvm_model_read(fitd_run *run, span text, rvm_model *model, const fitd_rvm_predictor **predictor)
{
    model_document document;
    fitd_rvm *machine = &model->machine;
    if (model_open(run, text, "model", &document) != FITD_OK ||
        model_check_type(&document, "rvm", NEWEST_VERSION) != FITD_OK || read_kind(&document, model) != FITD_OK ||
        read_encoding(&document, model) != FITD_OK ||
        (machine->kernel == FITD_LINEAR ? read_terms : read_centres)(&document, machine) != FITD_OK)
        return fitd_status_of(run);
    size_t outputs = fitd_rvm_outputs(machine->classes), rank = class_rank(machine);
    model_read_numbers(&document, "weights", rank + 1, (size_t[]){machine->count, outputs}, &machine->weights);
    model_read_numbers(&document, "bias", rank, (size_t[]){outputs}, &machine->bias);
    if (machine->classes == 0)
        read_error_bars(&document, machine);
    if (has_landmarks(machine))
        read_landmarks(&document, machine);
    if (fitd_rvm_is_automatic(machine))
        read_response(&document, machine->classes, &machine->response);
    if (model_has(&document, "check"))
        model_read_text(&document, "check", &machine->check);
    return fitd_failed(run) ? fitd_status_of(run) : fitd_rvm_prepare(run, machine, predictor);
}

/* Writing */

static void put_list(output *out, const char *key, const double *values, size_t length)
{
    json_put_numbers(out, key, values, 1, &length);
}

static void put_encoding(output *out, const rvm_model *model)
{
    const fitd_rvm_encoding *encoding = &model->machine.encoding;
    model_put_levels(out, model->levels, model->machine.columns);
    put_list(out, "fills", encoding->fills, model->machine.columns);
    put_list(out, "log_floors", encoding->log_floors, model->machine.columns);
    if (encoding->flag_count > 0)
        json_put_counts(out, "flagged_columns", encoding->flagged, encoding->flag_count);
}

static void put_centres(output *out, const fitd_rvm *machine)
{
    size_t flags = machine->encoding.flag_count;
    if (machine->kernel == FITD_POLYNOMIAL)
        json_put_count(out, "degree", machine->degree);
    put_list(out, "gamma", machine->gamma, machine->columns);
    json_put_numbers(out, "vectors", machine->vectors, 2, (size_t[]){machine->count, machine->columns});
    if (flags == 0)
        return;
    put_list(out, "flag_gamma", machine->gamma + machine->columns, flags);
    json_put_numbers(out, "flags", machine->flags, 2, (size_t[]){machine->count, flags});
}

static void put_terms(output *out, const fitd_rvm *machine)
{
    json_put_null(out, "gamma");
    json_put_counts(out, "vectors", machine->picked, machine->count);
    if (machine->picked_levels)
        put_list(out, "vector_levels", machine->picked_levels, machine->count);
}

static void put_error_bars(output *out, const fitd_rvm *machine)
{
    json_put_number(out, "noise_sd", machine->response.noise_sd);
    json_put_numbers(out, "covariance_factor", machine->covariance_factor, 2,
                     (size_t[]){machine->count + 1, machine->count + 1});
}

static void put_landmarks(output *out, const fitd_rvm *machine)
{
    const fitd_rvm_landmarks *landmarks = &machine->landmarks;
    json_put_numbers(out, "landmarks", landmarks->points, 2, (size_t[]){landmarks->count, machine->columns});
    json_put_number(out, "landmark_radius", landmarks->radius);
    if (fitd_rvm_is_automatic(machine)) {
        put_list(out, "landmark_gamma", landmarks->gamma, machine->columns);
        put_list(out, "landmark_shares", landmarks->shares, landmarks->count);
    }
    if (machine->classes == 0)
        json_put_number(out, "target_sd", machine->response.target_sd);
}

static void put_response(output *out, size_t classes, const fitd_rvm_response *response)
{
    if (classes) {
        json_put_number(out, "temperature", response->temperature);
        json_put_number(out, "smoothing", response->smoothing);
        put_list(out, "class_shares", response->class_shares, classes);
        return;
    }
    json_put_number(out, "target_mean", response->target_mean);
    json_put_text(out, "target_transform",
                  TRANSFORM_WORDS[response->log_target ? FITD_TRANSFORM_LOG : FITD_TRANSFORM_NONE].text);
    json_put_number(out, "noise_slope", response->noise_slope);
}

void rvm_model_put(output *out, const char *key, const rvm_model *model)
{
    const fitd_rvm *machine = &model->machine;
    size_t outputs = fitd_rvm_outputs(machine->classes), rank = class_rank(machine);
    bool automatic = fitd_rvm_is_automatic(machine);
    size_t version = automatic || (machine->kernel != FITD_RBF && machine->kernel != FITD_LINEAR) ? 2 : 1;
    model_begin(out, key, "rvm", version);
    if (version > 1)
        json_put_text(out, "method", METHODS[automatic ? AUTOMATIC : TEXTBOOK].text);
    json_put_text(out, "task", RVM_TASK_WORDS[machine->classes ? RVM_CLASSIFICATION : RVM_REGRESSION].text);
    model_put_columns(out, model->names, machine->columns);
    json_put_count(out, "column_count", machine->columns);
    if (automatic)
        put_encoding(out, model);
    json_put_text(out, "kernel", RVM_KERNEL_WORDS[machine->kernel].text);
    (machine->kernel == FITD_LINEAR ? put_terms : put_centres)(out, machine);
    json_put_numbers(out, "weights", machine->weights, rank + 1, (size_t[]){machine->count, outputs});
    json_put_numbers(out, "bias", machine->bias, rank, &outputs);
    if (machine->classes)
        model_put_classes(out, &model->classes);
    else
        put_error_bars(out, machine);
    if (has_landmarks(machine))
        put_landmarks(out, machine);
    if (automatic)
        put_response(out, machine->classes, &machine->response);
    json_put_text(out, "check", machine->check);
    json_end_object(out);
}
