/* Looking into a reply's JSON. A value that is absent has NULL bytes, and looking into it finds nothing, so lookups
 * chain. */
#ifndef CLI_VALUE_H
#define CLI_VALUE_H

#include "format/json/json.h"

/* An object's members, or an array's elements without names. */
typedef struct value_list {
    size_t count;
    json_member *items;
} value_list;

value_list value_members(fitd_run *run, span object);

/* Only the first `most`, so that a long array costs nothing. */
value_list value_elements(fitd_run *run, span array, size_t most);

span value_named(value_list list, const char *name);
span value_at(value_list list, size_t index);
span value_member(fitd_run *run, span object, const char *name);

bool value_is(span value, json_type type);

/* NaN unless it is a number. */
double value_number(span value);

/* For the eye: a string's text, a number to four digits or whole, and nothing for null. */
const char *value_text(fitd_run *run, span value);

#endif
