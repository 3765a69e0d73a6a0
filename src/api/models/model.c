/* What the JSON documents of all models have in common. */
#include "api/models/model.h"

#include <stdarg.h>
#include <stdio.h>

#include "table/nearest.h"

const option_word TRANSFORM_WORDS[] = {
    {"auto", FITD_TRANSFORM_AUTO}, {"none", FITD_TRANSFORM_NONE}, {"log", FITD_TRANSFORM_LOG}, {0}};

/* Text for a message: "model.means", or "2 × 3". */
typedef struct short_text {
    char text[FITD_NAME_SIZE];
} short_text;

static short_text path_of(const model_document *document, const char *name)
{
    short_text path;
    stpcpy(stpcpy(stpcpy(path.text, document->field), "."), name);
    return path;
}

static short_text show_shape(size_t rank, const size_t *shape)
{
    short_text shown = {"one number"};
    for (size_t axis = 0, used = 0; axis < rank; axis++) {
        used += (size_t)sprintf(shown.text + used, "%s", axis ? " × " : "an array of ");
        used += (size_t)(shape[axis] == FITD_NONE ? sprintf(shown.text + used, "%c", "nmk"[axis])
                                                  : sprintf(shown.text + used, "%zu", shape[axis]));
    }
    return shown;
}

fitd_status model_fail(const model_document *document, const char *format, ...)
{
    char detail[FITD_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    return fitd_fail_as(document->run, FITD_UNUSABLE, "invalid_model", document->field, "%s%s", document->field,
                        detail);
}

/* The readers of JSON and of options put a member's path in their errors. The field at fault is the whole option. */
static fitd_status adopt(const model_document *document, fitd_status status)
{
    fitd_error *error = fitd_error_of(document->run);
    if (status == FITD_UNUSABLE) {
        error->code = "invalid_model";
        error->row = error->line = error->column = FITD_NONE;
        snprintf(error->field, sizeof error->field, "%s", document->field);
    }
    return status;
}

/* R's jsonlite writes null as {}. */
static bool is_null(span value)
{
    return json_type_of(value) == JSON_NULL ||
           (json_type_of(value) == JSON_OBJECT &&
            span_trim(span_between(value.bytes + 1, span_end(value) - 1)).size == 0);
}

/* The value's bytes are NULL if it is absent or null, or if the run has failed. */
static span find(const model_document *document, const char *name)
{
    span wanted = span_of(name), value = {0};
    for (size_t i = 0; i < document->member_count; i++) {
        if (!span_equal(document->members[i].name, wanted))
            continue;
        if (value.bytes)
            model_fail(document, " has the member %s twice", name);
        value = document->members[i].value;
    }
    return value.bytes && !fitd_failed(document->run) && !is_null(value) ? value : (span){0};
}

bool model_has(const model_document *document, const char *name)
{
    return find(document, name).bytes != NULL;
}

static span demand(const model_document *document, const char *name)
{
    span value = find(document, name);
    if (!value.bytes)
        model_fail(document, " has no %s; send the model whole, as a fit returned it", name);
    return value;
}

/* jsonlite also writes a number or a text as an array of one, unless it is told not to. */
static span demand_single(const model_document *document, const char *name)
{
    span value = demand(document, name);
    if (!value.bytes || json_type_of(value) != JSON_ARRAY || memchr(value.bytes, ',', value.size))
        return value;
    span within = span_trim(span_between(value.bytes + 1, span_end(value) - 1));
    return within.size > 0 ? within : value;
}

static fitd_status list_members(model_document *document, span object)
{
    return adopt(document, json_members(document->run, object, document->field, MODEL_MAX_MEMBERS, &document->members,
                                        &document->member_count));
}

fitd_status model_open(fitd_run *run, span object, const char *field, model_document *document)
{
    *document = (model_document){.run = run, .field = field};
    if (list_members(document, object) != FITD_OK)
        return fitd_status_of(run);
    span inner = find(document, "model");
    if (inner.bytes)
        return list_members(document, inner);
    span detail = find(document, "detail");
    if (detail.bytes && model_has(document, "status"))
        return model_fail(document, " is not a model but the error that a fit returned: %s", span_show(detail).text);
    return fitd_status_of(run);
}

fitd_status model_read_text(const model_document *document, const char *name, const char **text)
{
    span value = demand_single(document, name);
    return value.bytes ? adopt(document, json_string(document->run, value, path_of(document, name).text, text))
                       : fitd_status_of(document->run);
}

fitd_status model_check_type(const model_document *document, const char *type, size_t newest)
{
    const char *found = "";
    if (model_read_text(document, "type", &found) != FITD_OK)
        return fitd_status_of(document->run);
    if (strcmp(found, type) != 0)
        return model_fail(document, ".type is \"%s\", and this route takes a model of type \"%s\"",
                          span_show(span_of(found)).text, type);
    double version;
    span value = demand_single(document, "version");
    if (!value.bytes)
        return fitd_status_of(document->run);
    if (!json_number(value, &version) || version < 1 || version > newest || version != (size_t)version)
        return model_fail(document, ".version is %s, and the newest that this release of fitd reads is %zu",
                          span_show(value).text, newest);
    return FITD_OK;
}

fitd_status model_check_members(const model_document *document, const char *const *names, size_t count)
{
    for (size_t i = 0; i < document->member_count; i++) {
        span name = document->members[i].name;
        size_t known = 0;
        while (known < count && !span_is(name, names[known]))
            known++;
        if (known == count)
            return model_fail(document, " has the unknown member \"%s\"; did you mean \"%s\"?", span_show(name).text,
                              names[nearest_name(name, names, count, NULL)]);
    }
    return fitd_status_of(document->run);
}

/* Axes of length 1 may be left off the end, as people and R do for one column. An empty array has no inner lengths. */
static bool take_shape(const json_numbers *numbers, size_t rank, size_t *shape)
{
    size_t found[JSON_MAX_RANK];
    if (numbers->rank > rank)
        return false;
    for (size_t axis = 0; axis < rank; axis++) {
        bool unseen = axis >= numbers->rank && numbers->count == 0 && shape[axis] != FITD_NONE;
        found[axis] = axis < numbers->rank ? numbers->shape[axis] : unseen ? shape[axis] : 1;
        if (shape[axis] != FITD_NONE && shape[axis] != found[axis])
            return false;
    }
    for (size_t axis = 0; axis < rank; axis++)
        shape[axis] = found[axis];
    return true;
}

fitd_status model_read_numbers(const model_document *document, const char *name, size_t rank, size_t *shape,
                               double **values)
{
    span value = rank == 0 ? demand_single(document, name) : demand(document, name);
    json_numbers numbers;
    *values = NULL;
    if (!value.bytes ||
        adopt(document, json_read_numbers(document->run, value, path_of(document, name).text, &numbers)) != FITD_OK)
        return fitd_status_of(document->run);
    if (!take_shape(&numbers, rank, shape))
        return model_fail(document, ".%s should be %s, and is %s", name, show_shape(rank, shape).text,
                          show_shape(numbers.rank, numbers.shape).text);
    *values = numbers.values;
    return FITD_OK;
}

fitd_status model_read_number(const model_document *document, const char *name, double *number)
{
    span value = demand_single(document, name);
    if (value.bytes && !json_number(value, number))
        return model_fail(document, ".%s should be a finite number, and is %s", name, span_show(value).text);
    return fitd_status_of(document->run);
}

fitd_status model_read_word(const model_document *document, const char *name, const option_word *words, unsigned *value)
{
    span text = demand_single(document, name);
    if (!text.bytes)
        return fitd_status_of(document->run);
    short_text path = path_of(document, name);
    option declared = {.name = path.text, .type = OPTION_WORD, .words = words};
    return adopt(document, option_read(document->run, &declared, (option_value){text, .is_json = true}, value));
}

/* The elements of a value within the member `name`; none if it is absent. A single value is a list of one. */
static fitd_status read_elements(const model_document *document, const char *name, span value, size_t most,
                                 span **elements, size_t *count)
{
    *count = 0;
    *elements = NULL;
    if (value.bytes && json_type_of(value) == JSON_ARRAY)
        return adopt(document,
                     json_elements(document->run, value, path_of(document, name).text, most, elements, count));
    if (value.bytes && (*elements = fitd_copy(document->run, &value, 1, sizeof value)))
        *count = 1;
    return fitd_status_of(document->run);
}

fitd_status model_count(const model_document *document, const char *name, size_t most, size_t *count)
{
    span *elements;
    if (read_elements(document, name, demand(document, name), most, &elements, count) == FITD_OK && *count == 0)
        return model_fail(document, ".%s has an empty list", name);
    return fitd_status_of(document->run);
}

fitd_status model_read_list(const model_document *document, const char *name, size_t count, model_document **items)
{
    span *elements;
    size_t found;
    json_member *members = fitd_alloc(document->run, count, sizeof *members);
    *items = fitd_alloc(document->run, count, sizeof **items);
    if (read_elements(document, name, find(document, name), TABLE_MAX_COLUMNS, &elements, &found) != FITD_OK)
        return fitd_status_of(document->run);
    if (found > 0 && found != count)
        return model_fail(document, ".%s has a list of %zu where the model needs %zu", name, found, count);
    for (size_t i = 0; i < count; i++) {
        members[i] = (json_member){.name = span_of(name), .value = found ? elements[i] : (span){0}};
        (*items)[i] = (model_document){document->run, document->field, found > 0, &members[i]};
    }
    return FITD_OK;
}

static fitd_status read_texts(const model_document *document, const char *name, const span *elements, size_t count,
                              const char ***texts)
{
    short_text path = path_of(document, name);
    *texts = fitd_alloc(document->run, count, sizeof **texts);
    fitd_status status = fitd_status_of(document->run);
    for (size_t i = 0; i < count && status == FITD_OK; i++)
        status = json_string(document->run, elements[i], path.text, &(*texts)[i]);
    return adopt(document, status);
}

fitd_status model_read_columns(const model_document *document, size_t count, const char ***names)
{
    span *elements;
    size_t found;
    *names = NULL;
    if (read_elements(document, "columns", find(document, "columns"), TABLE_MAX_COLUMNS, &elements, &found) !=
            FITD_OK ||
        found == 0)
        return fitd_status_of(document->run);
    if (found != count)
        return model_fail(document, ".columns has %zu names, and the parameters are for %zu columns", found, count);
    return read_texts(document, "columns", elements, count, names);
}

static fitd_status read_classes(const model_document *document, const char *name, span value, table_classes *classes)
{
    span *elements;
    *classes = (table_classes){.kind = TABLE_TEXT};
    if (read_elements(document, name, value, TABLE_MAX_CLASSES, &elements, &classes->count) != FITD_OK ||
        classes->count == 0)
        return fitd_status_of(document->run);
    json_type type = json_type_of(elements[0]);
    if (type == JSON_STRING)
        return read_texts(document, name, elements, classes->count, &classes->texts);
    classes->kind = type == JSON_BOOLEAN ? TABLE_BOOLEAN : TABLE_NUMBER;
    classes->numbers = fitd_alloc(document->run, classes->count, sizeof *classes->numbers);
    for (size_t i = 0; classes->numbers && i < classes->count; i++) {
        classes->numbers[i] = span_is(elements[i], "true");
        if (json_type_of(elements[i]) != type ||
            (type != JSON_BOOLEAN && !json_number(elements[i], &classes->numbers[i])))
            return model_fail(document, ".%s should be all text, all numbers or all booleans, and holds %s", name,
                              span_show(elements[i]).text);
    }
    return fitd_status_of(document->run);
}

fitd_status model_read_classes(const model_document *document, table_classes *classes)
{
    return read_classes(document, "classes", find(document, "classes"), classes);
}

fitd_status model_read_levels(const model_document *document, size_t count, table_classes **levels)
{
    fitd_run *run = document->run;
    span *elements;
    size_t found;
    *levels = NULL;
    if (read_elements(document, "levels", find(document, "levels"), TABLE_MAX_COLUMNS, &elements, &found) != FITD_OK ||
        found == 0)
        return fitd_status_of(run);
    if (found != count)
        return model_fail(document, ".levels has %zu entries, and the parameters are for %zu columns", found, count);
    *levels = fitd_alloc_zero(run, count, sizeof **levels);
    for (size_t i = 0; i < count && !fitd_failed(run); i++)
        if (!is_null(elements[i]))
            read_classes(document, "levels", elements[i], &(*levels)[i]);
    return fitd_status_of(run);
}

void model_begin(output *out, const char *key, const char *type, size_t version)
{
    json_begin_object(out, key);
    json_put_text(out, "type", type);
    json_put_count(out, "version", version);
}

void model_put_columns(output *out, const char *const *names, size_t count)
{
    if (!names) {
        json_put_null(out, "columns");
        return;
    }
    json_begin_array(out, "columns");
    for (size_t i = 0; i < count; i++)
        json_put_text(out, NULL, names[i]);
    json_end_array(out);
}

static void put_classes(output *out, const char *key, const table_classes *classes)
{
    json_begin_array(out, key);
    for (size_t i = 0; i < classes->count; i++) {
        if (classes->kind == TABLE_TEXT)
            json_put_text(out, NULL, classes->texts[i]);
        else if (classes->kind == TABLE_BOOLEAN)
            json_put_flag(out, NULL, classes->numbers[i] != 0);
        else
            json_put_number(out, NULL, classes->numbers[i]);
    }
    json_end_array(out);
}

void model_put_classes(output *out, const table_classes *classes)
{
    put_classes(out, "classes", classes);
}

void model_put_levels(output *out, const table_classes *levels, size_t count)
{
    if (!table_has_levels(levels, count))
        return;
    json_begin_array(out, "levels");
    for (size_t i = 0; i < count && output_goes_on(out); i++) {
        if (levels[i].count > 0)
            put_classes(out, NULL, &levels[i]);
        else
            json_put_null(out, NULL);
    }
    json_end_array(out);
}
