/* Lookups in checked JSON, which fail only for lack of memory. */
#include "cli/value.h"

#include <math.h>
#include <stdio.h>

#include "format/json/json_cursor.h"

bool value_is(span value, json_type type)
{
    return value.bytes && json_type_of(value) == type;
}

value_list value_members(fitd_run *run, span object)
{
    value_list list = {0};
    if (value_is(object, JSON_OBJECT) &&
        json_members(run, object, "reply", SIZE_MAX, &list.items, &list.count) != FITD_OK)
        list.count = 0;
    return list;
}

value_list value_elements(fitd_run *run, span array, size_t most)
{
    value_list list = {.items = value_is(array, JSON_ARRAY) ? fitd_alloc(run, most, sizeof *list.items) : NULL};
    if (!list.items)
        return list;
    json_cursor cursor = json_cursor_on(run, array, array, NULL);
    while (list.count < most && json_next(&cursor, list.count, ']')) {
        json_peek(&cursor);
        const char *begin = cursor.at;
        if (!json_pass_value(&cursor, 1))
            break;
        list.items[list.count++] = (json_member){.value = span_between(begin, cursor.at)};
    }
    return list;
}

span value_named(value_list list, const char *name)
{
    for (size_t i = 0; i < list.count; i++)
        if (span_is(list.items[i].name, name))
            return list.items[i].value;
    return (span){0};
}

span value_at(value_list list, size_t index)
{
    return index < list.count ? list.items[index].value : (span){0};
}

span value_member(fitd_run *run, span object, const char *name)
{
    return value_named(value_members(run, object), name);
}

double value_number(span value)
{
    double number;
    return value.bytes && json_number(value, &number) ? number : NAN;
}

const char *value_text(fitd_run *run, span value)
{
    const char *text = NULL;
    double size = fabs(value_number(value));
    if (value_is(value, JSON_STRING)) {
        json_string(run, value, "reply", &text);
    } else if (!isnan(size)) {
        char digits[32];
        snprintf(digits, sizeof digits, size >= 1000 && size < 1e15 ? "%.0f" : "%.4g", value_number(value));
        text = span_copy(run, span_of(digits));
    } else if (value_is(value, JSON_BOOLEAN)) {
        text = span_copy(run, value);
    }
    return text ? text : "";
}
