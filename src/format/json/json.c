/* Checking JSON text, and taking checked values apart. */
#include "format/json/json.h"

#include <math.h>

#include "format/json/json_cursor.h"
#include "format/number_text.h"
#include "format/text.h"
#include "table/list.h"

fitd_status json_check(fitd_run *run, span *text, const char *field)
{
    json_cursor cursor = json_cursor_on(run, text_without_mark(*text), *text, field);
    json_peek(&cursor);
    const char *begin = cursor.at;
    if (!json_pass_value(&cursor, 0))
        return fitd_status_of(run);
    *text = span_between(begin, cursor.at);
    json_pass_end(&cursor);
    return fitd_status_of(run);
}

json_type json_type_of(span value)
{
    switch (value.bytes[0]) {
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case '"':
        return JSON_STRING;
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOLEAN;
    default:
        return JSON_NUMBER;
    }
}

static fitd_status refuse_type(fitd_run *run, span value, const char *field, const char *wanted)
{
    return fitd_fail(run, FITD_UNUSABLE, field, "%s must be %s, and is %s", field, wanted, span_show(value).text);
}

/* Passes item `index` of a checked container. */
static bool pass_item(json_cursor *cursor, size_t index, size_t most, span *value)
{
    if (index == most) {
        fitd_fail(cursor->run, FITD_UNUSABLE, cursor->field, "%s has more than the %zu items allowed", cursor->field,
                  most);
        return false;
    }
    char first = json_peek(cursor);
    const char *begin = cursor->at;
    bool passed = first == '[' || first == '{' ? json_pass_container(cursor, NULL) : json_pass_value(cursor, 0);
    *value = span_between(begin, cursor->at);
    return passed;
}

fitd_status json_members(fitd_run *run, span object, const char *field, size_t most, json_member **members,
                         size_t *count)
{
    *members = NULL;
    *count = 0;
    if (json_type_of(object) != JSON_OBJECT)
        return refuse_type(run, object, field, "an object");
    json_cursor cursor = json_cursor_on(run, object, object, field);
    for (json_member member; json_next(&cursor, *count, '}'); (*members)[(*count)++] = member)
        if (!json_pass_name(&cursor, &member.name) || !json_keep_text(&cursor, &member.name) ||
            !pass_item(&cursor, *count, most, &member.value) ||
            !(*members = list_grow(run, *members, *count, sizeof member)))
            break;
    return fitd_status_of(run);
}

fitd_status json_elements(fitd_run *run, span array, const char *field, size_t most, span **elements, size_t *count)
{
    *elements = NULL;
    *count = 0;
    if (json_type_of(array) != JSON_ARRAY)
        return refuse_type(run, array, field, "an array");
    json_cursor cursor = json_cursor_on(run, array, array, field);
    for (span element; json_next(&cursor, *count, ']'); (*elements)[(*count)++] = element)
        if (!pass_item(&cursor, *count, most, &element) ||
            !(*elements = list_grow(run, *elements, *count, sizeof element)))
            break;
    return fitd_status_of(run);
}

fitd_status json_string(fitd_run *run, span string, const char *field, const char **text)
{
    if (json_type_of(string) != JSON_STRING)
        return refuse_type(run, string, field, "text");
    json_cursor cursor = json_cursor_on(run, string, string, field);
    span unescaped;
    if (!json_pass_string(&cursor, &unescaped))
        return fitd_status_of(run);
    if (memchr(unescaped.bytes, '\0', unescaped.size))
        return refuse_type(run, string, field, "text without a NUL");
    *text = span_copy(run, unescaped);
    fitd_free(cursor.scratch);
    return fitd_status_of(run);
}

bool json_number(span value, double *number)
{
    return value.size > 0 && number_read_json(value.bytes, span_end(value), number) == span_end(value) &&
           isfinite(*number);
}

static bool refuse_numbers(json_cursor *cursor, const char *fault)
{
    enum { QUOTED = 24 };
    fitd_fail(cursor->run, FITD_UNUSABLE, cursor->field,
              "%s must hold finite numbers in arrays of even lengths, but has %s `%s`", cursor->field, fault,
              span_show(text_prefix(span_between(cursor->at, cursor->end), QUOTED)).text);
    return false;
}

static bool read_number(json_cursor *cursor, json_numbers *numbers)
{
    double value;
    const char *after = number_read_json(cursor->at, cursor->end, &value);
    if (!after || !isfinite(value))
        return refuse_numbers(cursor, "something else at");
    cursor->at = after;
    numbers->values = list_grow(cursor->run, numbers->values, numbers->count, sizeof value);
    if (numbers->values)
        numbers->values[numbers->count++] = value;
    return numbers->values != NULL;
}

/* The first array of each level gives that level's length, which is FITD_NONE until then. */
static bool read_level(json_cursor *cursor, json_numbers *numbers, size_t level)
{
    char first = json_peek(cursor);
    if (level == numbers->rank)
        return read_number(cursor, numbers);
    if (first != '[')
        return refuse_numbers(cursor, "no array at");
    const char *begin = cursor->at;
    size_t length = 0;
    for (; json_next(cursor, length, ']'); length++)
        if (!read_level(cursor, numbers, level + 1))
            return false;
    if (numbers->shape[level] == FITD_NONE)
        numbers->shape[level] = length;
    if (numbers->shape[level] == length)
        return !fitd_failed(cursor->run);
    cursor->at = begin;
    return refuse_numbers(cursor, "an array of another length at");
}

fitd_status json_read_numbers(fitd_run *run, span value, const char *field, json_numbers *numbers)
{
    *numbers = (json_numbers){0};
    json_cursor cursor = json_cursor_on(run, value, value, field);
    for (; numbers->rank < JSON_MAX_RANK && json_peek(&cursor) == '['; cursor.at++)
        numbers->shape[numbers->rank++] = FITD_NONE;
    cursor.at = value.bytes;
    read_level(&cursor, numbers, 0);
    return fitd_status_of(run);
}
