/* Telling the kinds of body apart, and finding the options and the table in each. */
#include "format/read/body.h"

#include "format/read/gzip.h"
#include "format/read/json_table.h"
#include "format/read/npy.h"
#include "format/text.h"

static fitd_status refuse_second_table(fitd_run *run)
{
    return fitd_fail_as(run, FITD_UNUSABLE, "repeated_option", "data", "data is given twice; give it once");
}

/* Counts fields past the limit too, since a first record of JSON Lines may have any number. */
static void add_field(request_body *body, body_field field)
{
    if (body->field_count < BODY_MAX_FIELDS)
        body->fields[body->field_count] = field;
    body->field_count++;
}

/* JSON */

/* An array or an object is only outlined here, and is checked when it is read. */
static bool pass_table(json_cursor *cursor, request_body *body)
{
    char first = json_peek(cursor);
    const char *begin = cursor->at;
    bool passed = first == '[' || first == '{' ? json_pass_container(cursor, first == '[' ? &body->outline : NULL)
                                               : json_pass_value(cursor, 1);
    body->format = FILE_JSON;
    body->data = span_between(begin, cursor->at);
    return passed;
}

static bool pass_members(json_cursor *cursor, request_body *body)
{
    for (size_t i = 0; json_next(cursor, i, '}'); i++) {
        span name;
        if (!json_pass_name(cursor, &name))
            return false;
        if (span_is(name, "data")) {
            if (body->format == FILE_JSON)
                return refuse_second_table(cursor->run) == FITD_OK;
            if (!pass_table(cursor, body))
                return false;
            continue;
        }
        json_peek(cursor);
        const char *begin = cursor->at;
        if ((body->field_count < BODY_MAX_FIELDS && !json_keep_text(cursor, &name)) || !json_pass_value(cursor, 1))
            return false;
        add_field(body, (body_field){name, span_between(begin, cursor->at), true});
    }
    return !fitd_failed(cursor->run);
}

/* A syntax error in the table can show as something else: a row that seems short, or stray text after a bracket that
 * closes early. So if the document has a syntax error, that replaces the recorded failure. */
static fitd_status blame_first_fault(fitd_run *run, span document)
{
    fitd_error noticed = *fitd_error_of(run);
    fitd_recover(run);
    if (json_check(run, &document, NULL) == FITD_OK)
        *fitd_error_of(run) = noticed;
    return fitd_status_of(run);
}

/* The file that is posted as a part `data` may be a whole request, or a table of columns, one of which may be named
 * data. It is a table if it has nothing but arrays of single values. */
static bool is_request(fitd_run *run, const request_body *body, size_t first_field)
{
    if (body->format != FILE_JSON)
        return false;
    for (size_t i = first_field; i < body->field_count && i < BODY_MAX_FIELDS; i++)
        if (json_type_of(body->fields[i].value) != JSON_ARRAY)
            return true;
    json_cursor within =
        json_cursor_on(run, span_between(body->data.bytes + 1, span_end(body->data)), body->data, NULL);
    char first = json_peek(&within);
    return body->field_count == first_field || json_type_of(body->data) != JSON_ARRAY || first == '[' || first == '{';
}

static fitd_status split_json(fitd_run *run, const char *part, request_body *body)
{
    json_cursor cursor = json_cursor_on(run, body->document, body->document, part);
    size_t first_field = body->field_count;
    char first = json_peek(&cursor);
    const char *begin = cursor.at;
    if (first == '{' ? pass_members(&cursor, body) : pass_table(&cursor, body)) {
        span value = span_between(begin, cursor.at);
        if (json_peek(&cursor) == first && span_line_ends(span_between(span_end(value), cursor.at)) > 0) {
            body->field_count = first_field;
            body->format = FILE_JSON_LINES;
        } else if (cursor.at < cursor.end && *cursor.at == first) {
            json_expected(&cursor, "a line end (curl keeps those with --data-binary, and drops them with -d)");
            return fitd_status_of(run);
        } else if (json_pass_end(&cursor) && part && first == '{' && !is_request(run, body, first_field)) {
            body->field_count = first_field;
            body->format = FILE_JSON;
            body->data = value;
        }
    }
    return fitd_status_of(run) == FITD_MALFORMED && !part ? blame_first_fault(run, body->document)
                                                          : fitd_status_of(run);
}

/* Any kind of file */

static fitd_status unpack(fitd_run *run, const char *part, request_body *body, span *bytes)
{
    fitd_status status = gzip_unpack(run, part, body->unpack_room, bytes);
    body->unpack_room -= status == FITD_OK ? bytes->size : 0;
    return status;
}

/* Unpacks a file and, unless it is a .npy file, turns it into UTF-8. */
static fitd_status open_file(fitd_run *run, span content_type, const char *part, request_body *body, span *bytes)
{
    if (gzip_opens(*bytes) && unpack(run, part, body, bytes) != FITD_OK)
        return fitd_status_of(run);
    if (!sniff_is_npy(*bytes) && sniff_refuse_foreign(run, *bytes, header_value(content_type), part) == FITD_OK)
        text_decode(run, header_parameter(content_type, "charset"), part, bytes);
    return fitd_status_of(run);
}

/* The whole body, or the `part` of a form that holds the table. */
static fitd_status split_document(fitd_run *run, span content_type, span text, const char *part, request_body *body)
{
    span media_type = header_value(content_type);
    const char *sent = text.bytes;
    if (open_file(run, content_type, part, body, &text) != FITD_OK)
        return fitd_status_of(run);
    body->copy = text.bytes != sent ? (char *)text.bytes : body->copy;
    body->byte_order_mark = text_without_mark(text).size < text.size;
    text = text_without_mark(text);
    if (span_trim(text).size == 0)
        return fitd_fail_as(run, FITD_MALFORMED, "empty_body", part,
                            "%s is empty; send JSON such as {\"data\": [[1, 2], [3, 4]]}, or a CSV file",
                            part ? "the part data" : "the body");
    body->document = text;
    file_type format = sniff_file_type(media_type, text);
    if (format != FILE_JSON) {
        body->format = format;
        return FITD_OK;
    }
    /* UTF-16 shows in the first bytes, and would otherwise be blamed on the grammar. */
    if (text_check(run, text_prefix(text, 4), text, part) != FITD_OK)
        return fitd_status_of(run);
    if (!sniff_opens_as_json(text))
        return fitd_fail_as(
            run, FITD_MALFORMED, "malformed_json", part,
            "the Content-Type says JSON, but `%s` is not an object or an array; for delimited text, send "
            "Content-Type: text/csv",
            span_show(text).text);
    return split_json(run, part, body);
}

/* Forms */

static fitd_status add_part(fitd_run *run, const form_part *part, request_body *body)
{
    if (span_is(part->name, "data"))
        return body->format == FILE_NONE ? split_document(run, part->content_type, part->content, "data", body)
                                         : refuse_second_table(run);
    span_shown field = span_show(part->name);
    span value = part->content;
    if (text_check(run, part->name, part->name, field.text) != FITD_OK ||
        open_file(run, part->content_type, field.text, body, &value) != FITD_OK)
        return fitd_status_of(run);
    if (!sniff_is_npy(value)) {
        value = text_without_mark(value);
        while (value.size > 0 && text_ends_line(span_end(value)[-1])) /* as a value from a file has */
            value.size--;
        text_check(run, value, value, field.text);
    }
    add_field(body, (body_field){part->name, value, false});
    return fitd_status_of(run);
}

static fitd_status split_form(fitd_run *run, span content_type, span bytes, request_body *body)
{
    form_part *parts = fitd_alloc(run, BODY_MAX_FIELDS, sizeof *parts);
    size_t count = 0;
    if (parts)
        form_split(run, bytes, header_parameter(content_type, "boundary"), parts, BODY_MAX_FIELDS, &count);
    for (size_t i = 0; i < count && !fitd_failed(run); i++)
        add_part(run, &parts[i], body);
    fitd_free(parts);
    return fitd_status_of(run);
}

static request_body open_body(fitd_run *run, size_t most)
{
    return (request_body){.fields = fitd_alloc(run, BODY_MAX_FIELDS, sizeof(body_field)), .unpack_room = most};
}

static fitd_status check_field_count(fitd_run *run, request_body *body)
{
    if (body->field_count <= BODY_MAX_FIELDS)
        return fitd_status_of(run);
    body->field_count = BODY_MAX_FIELDS;
    return fitd_fail(run, FITD_UNUSABLE, NULL,
                     "the request has more than the %d options allowed; a table of columns goes in the member data",
                     BODY_MAX_FIELDS);
}

fitd_status body_of_parts(fitd_run *run, const form_part *parts, size_t count, size_t most, request_body *body)
{
    *body = open_body(run, most);
    for (size_t i = 0; i < count && !fitd_failed(run); i++)
        add_part(run, &parts[i], body);
    return check_field_count(run, body);
}

fitd_status body_split(fitd_run *run, const char *content_type, const char *content_encoding, span bytes, size_t most,
                       request_body *body)
{
    *body = open_body(run, most);
    span type = span_of(content_type ? content_type : "");
    span encoding = span_trim(span_of(content_encoding ? content_encoding : ""));
    if (!body->fields)
        return fitd_status_of(run);
    if (span_is_like(encoding, "gzip") || span_is_like(encoding, "x-gzip")) {
        if (unpack(run, NULL, body, &bytes) != FITD_OK)
            return fitd_status_of(run);
        body->copy = (char *)bytes.bytes;
    } else if (encoding.size > 0 && !span_is_like(encoding, "identity")) {
        return fitd_fail(run, FITD_UNSUPPORTED, NULL,
                         "the body is compressed (Content-Encoding: %s); send it as gzip, or uncompressed",
                         span_show(encoding).text);
    }
    if (bytes.size > 0 && span_is_like(header_value(type), "multipart/form-data"))
        split_form(run, type, bytes, body);
    else
        split_document(run, type, bytes, NULL, body);
    return check_field_count(run, body);
}

/* Readers */

static fitd_status read_nothing(fitd_run *run, const request_body *body, const dialect_options *options, table *result)
{
    (void)body, (void)options, (void)result;
    return fitd_fail_as(run, FITD_UNUSABLE, "missing_option", "data",
                        "the request has no data; give the table as the member or the form part named data, as in "
                        "{\"data\": [[1, 2], [3, 4]]}, or as the whole body");
}

static fitd_status read_json(fitd_run *run, const request_body *body, const dialect_options *options, table *result)
{
    fitd_status status = json_table_read(run, body->document, body->data, body->outline, options, result);
    return status == FITD_UNUSABLE ? blame_first_fault(run, body->document) : status;
}

static fitd_status read_lines(fitd_run *run, const request_body *body, const dialect_options *options, table *result)
{
    return json_table_read_lines(run, body->document, options->codes, result);
}

static fitd_status read_text(fitd_run *run, const request_body *body, const dialect_options *options, table *result)
{
    return delimited_read(run, body->document, body->byte_order_mark, options, result);
}

static fitd_status read_npy(fitd_run *run, const request_body *body, const dialect_options *options, table *result)
{
    return npy_read(run, body->document, "data", options->codes, result);
}

static fitd_status (*const READERS[])(fitd_run *, const request_body *, const dialect_options *,
                                      table *) = {[FILE_NONE] = read_nothing,
                                                  [FILE_JSON] = read_json,
                                                  [FILE_JSON_LINES] = read_lines,
                                                  [FILE_DELIMITED] = read_text,
                                                  [FILE_NPY] = read_npy};

fitd_status body_read_table(fitd_run *run, const request_body *body, const dialect_options *options, table *result)
{
    if (READERS[body->format](run, body, options, result) != FITD_OK || sniff_missing(run, result) != FITD_OK)
        return fitd_status_of(run);
    return sniff_roles(run, result);
}

fitd_status body_read_column(fitd_run *run, span value, bool is_json, const char *field, const table_codes *codes,
                             table *result)
{
    if (sniff_is_npy(value))
        npy_read(run, value, field, codes, result);
    else if (!is_json && !span_starts_like(span_trim(value), "["))
        delimited_read_list(run, value, field, codes, result);
    else if (is_json || json_check(run, &value, field) == FITD_OK)
        json_table_read_column(run, value, field, codes, result);
    if (!fitd_failed(run) && result->columns != 1)
        fitd_fail(run, FITD_UNUSABLE, field, "%s must have one value for each row, and has %zu", field,
                  result->columns);
    return fitd_failed(run) ? fitd_status_of(run) : sniff_missing(run, result);
}
