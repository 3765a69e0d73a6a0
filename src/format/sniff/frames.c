/* The JSON that pandas writes for a data frame, in the forms that would be misread as an object of columns. */
#include <ctype.h>

#include "format/sniff/sniff.h"

/* With orient="split", pandas writes {"columns": ["a", "b"], "index": [0], "data": [[1, 2]]}. */
static fitd_status refuse_if_split_frame(json_cursor cursor, const table *result)
{
    enum { FRAME_MEMBERS = 3 };
    bool has_columns = false;
    span name;
    for (size_t i = 0; i < FRAME_MEMBERS && json_next(&cursor, i, '}') && json_pass_name(&cursor, &name); i++) {
        has_columns |= span_is(name, "columns");
        if (!has_columns || json_peek(&cursor) != '[')
            break;
        json_cursor within = cursor;
        within.at++;
        if (span_is(name, "data") && json_peek(&within) == '[')
            return fitd_fail(
                cursor.run, FITD_UNUSABLE, result->field,
                "the table is a data frame written with orient=\"split\"; write it with orient=\"records\", or as CSV");
        if (!json_pass_container(&cursor, NULL))
            break;
    }
    return fitd_status_of(cursor.run);
}

/* With orient="index", pandas writes {"0": {"a": 1}, "1": {"a": 2}}, which as columns would be the table on its
 * side. */
static fitd_status refuse_if_keyed_by_row(json_cursor cursor, const table *result)
{
    span name, label;
    if (json_next(&cursor, 0, '}') && json_pass_name(&cursor, &name) && span_is(name, "0") &&
        json_peek(&cursor) == '{' && json_next(&cursor, 0, '}') && json_pass_name(&cursor, &label) && label.size > 0 &&
        !isdigit((unsigned char)label.bytes[0]))
        return fitd_fail_as(
            cursor.run, FITD_UNUSABLE, "ambiguous_table", result->field,
            "\"0\" may be a column or, as with orient=\"index\", a row whose column is \"%s\"; write the table "
            "with orient=\"records\", or as CSV",
            span_show(label).text);
    return fitd_status_of(cursor.run);
}

fitd_status sniff_refuse_frame(json_cursor object, const table *result)
{
    fitd_status status = refuse_if_split_frame(object, result);
    return status == FITD_OK ? refuse_if_keyed_by_row(object, result) : status;
}

static bool opens_with_digit(span text)
{
    return text.size > 0 && isdigit((unsigned char)text.bytes[0]);
}

/* With labelled rows, orient="index" and the default look alike, so the shape must tell: a table to be fitted seldom
 * has more columns than rows. Under pandas' own labels 0, 1, 2 it is believed until the columns pass the rows'
 * square. */
fitd_status sniff_refuse_transposed(json_cursor object, const table *result)
{
    span key, label;
    if (result->columns <= result->rows || !json_next(&object, 0, '}') || !json_pass_name(&object, &key) ||
        json_peek(&object) != '{' || !json_next(&object, 0, '}') || !json_pass_name(&object, &label))
        return fitd_status_of(object.run);
    key = span_of(result->names[0]);
    if (opens_with_digit(label) && !opens_with_digit(key) && result->columns <= result->rows * result->rows)
        return FITD_OK;
    return fitd_fail_as(object.run, FITD_UNUSABLE, "ambiguous_table", result->field,
                        "\"%s\" may be one of %zu columns or, as with orient=\"index\", a row whose first column is "
                        "\"%s\"; write the table with orient=\"records\", or as CSV",
                        span_show(key).text, result->columns, span_show(label).text);
}
