/* A relevance vector machine as a JSON document. Shapes are checked here, and the numbers by the library. docs/rvm.md
 * describes the members. */
#include "api/models/rvm_model.h"

#include <math.h>

enum { VERSION = 1 };

const option_word RVM_TASK_WORDS[] = {{"regression", RVM_REGRESSION}, {"classification", RVM_CLASSIFICATION}, {0}};
const option_word RVM_KERNEL_WORDS[] = {{"rbf", FITD_RBF}, {"linear", FITD_LINEAR}, {0}};

/* With more than two classes, the bias and each weight are arrays. */
static size_t class_rank(const fitd_rvm *machine)
{
    return fitd_rvm_outputs(machine->classes) > 1;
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

static fitd_status read_centres(const model_document *document, fitd_rvm *machine)
{
    size_t shape[] = {FITD_NONE, machine->columns};
    model_read_numbers(document, "gamma", 1, (size_t[]){machine->columns}, &machine->gamma);
    fitd_status status = model_read_numbers(document, "vectors", 2, shape, &machine->vectors);
    machine->count = shape[0];
    return status;
}

static fitd_status read_picked_columns(const model_document *document, fitd_rvm *machine)
{
    double *numbers;
    machine->count = FITD_NONE;
    if (model_read_numbers(document, "vectors", 1, &machine->count, &numbers) != FITD_OK)
        return fitd_status_of(document->run);
    machine->picked = fitd_alloc(document->run, machine->count, sizeof *machine->picked);
    for (size_t m = 0; machine->picked && m < machine->count; m++) {
        if (!is_whole_below(numbers[m], machine->columns))
            return model_fail(document,
                              ".vectors should be column indexes below %zu for the linear kernel, and holds %g",
                              machine->columns, numbers[m]);
        machine->picked[m] = (size_t)numbers[m];
    }
    return fitd_status_of(document->run);
}

static fitd_status read_error_bars(const model_document *document, fitd_rvm *machine)
{
    size_t square[] = {machine->count + 1, machine->count + 1}, shape[] = {FITD_NONE, machine->columns};
    model_read_number(document, "noise_sd", &machine->noise_sd);
    model_read_numbers(document, "covariance_factor", 2, square, &machine->covariance_factor);
    if (machine->kernel == FITD_LINEAR)
        return fitd_status_of(document->run);
    model_read_numbers(document, "landmarks", 2, shape, &machine->landmarks.points);
    machine->landmarks.count = shape[0];
    model_read_number(document, "landmark_radius", &machine->landmarks.radius);
    return model_read_number(document, "target_sd", &machine->landmarks.target_sd);
}

fitd_status rvm_model_read(fitd_run *run, span text, rvm_model *model, const fitd_rvm_predictor **predictor)
{
    model_document document;
    fitd_rvm *machine = &model->machine;
    if (model_open(run, text, "model", &document) != FITD_OK ||
        model_check_type(&document, "rvm", VERSION) != FITD_OK || read_kind(&document, model) != FITD_OK ||
        (machine->kernel == FITD_RBF ? read_centres : read_picked_columns)(&document, machine) != FITD_OK)
        return fitd_status_of(run);
    size_t outputs = fitd_rvm_outputs(machine->classes), rank = class_rank(machine);
    model_read_numbers(&document, "weights", rank + 1, (size_t[]){machine->count, outputs}, &machine->weights);
    if (model_read_numbers(&document, "bias", rank, (size_t[]){outputs}, &machine->bias) != FITD_OK ||
        (machine->classes == 0 && read_error_bars(&document, machine) != FITD_OK))
        return fitd_status_of(run);
    return fitd_rvm_prepare(run, machine, predictor);
}

/* Writing */

static void put_error_bars(output *out, const fitd_rvm *machine)
{
    const fitd_rvm_landmarks *landmarks = &machine->landmarks;
    json_put_number(out, "noise_sd", machine->noise_sd);
    json_put_numbers(out, "covariance_factor", machine->covariance_factor, 2,
                     (size_t[]){machine->count + 1, machine->count + 1});
    if (machine->kernel == FITD_LINEAR)
        return;
    json_put_numbers(out, "landmarks", landmarks->points, 2, (size_t[]){landmarks->count, machine->columns});
    json_put_number(out, "landmark_radius", landmarks->radius);
    json_put_number(out, "target_sd", landmarks->target_sd);
}

void rvm_model_put(output *out, const char *key, const rvm_model *model)
{
    const fitd_rvm *machine = &model->machine;
    size_t outputs = fitd_rvm_outputs(machine->classes), rank = class_rank(machine);
    model_begin(out, key, "rvm", VERSION);
    json_put_text(out, "task", RVM_TASK_WORDS[machine->classes ? RVM_CLASSIFICATION : RVM_REGRESSION].text);
    model_put_columns(out, model->names, machine->columns);
    json_put_count(out, "column_count", machine->columns);
    json_put_text(out, "kernel", RVM_KERNEL_WORDS[machine->kernel].text);
    if (machine->kernel == FITD_RBF) {
        json_put_numbers(out, "gamma", machine->gamma, 1, &machine->columns);
        json_put_numbers(out, "vectors", machine->vectors, 2, (size_t[]){machine->count, machine->columns});
    } else {
        json_put_null(out, "gamma");
        json_put_counts(out, "vectors", machine->picked, machine->count);
    }
    json_put_numbers(out, "weights", machine->weights, rank + 1, (size_t[]){machine->count, outputs});
    json_put_numbers(out, "bias", machine->bias, rank, &outputs);
    if (machine->classes)
        model_put_classes(out, &model->classes);
    else
        put_error_bars(out, machine);
    json_end_object(out);
}
