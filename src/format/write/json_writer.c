/* JSON on one line, written as it is made. cJSON prints the strings. */
#include "format/write/json_writer.h"

#include <cjson/cJSON.h>

#include "format/number_text.h"
#include "format/text.h"

enum {
    LONGEST_ESCAPE = 6,    /* \u001f */
    TEXT_AT_ONCE = 256,    /* so that a string of any length is printed from the stack */
    PRINTER_SLACK = 7,     /* two quotes, and the five spare bytes that cJSON asks for */
    NUMBERS_AT_ONCE = 512, /* between two checks for a cancel */
};

size_t json_text_room(span text)
{
    return LONGEST_ESCAPE * text.size + 2;
}

/* Prints the first part of `text`, without quotes, and moves past it. cJSON's strings cannot hold a NUL. */
static char *print_part(char *to, span *text)
{
    if (text->bytes[0] == '\0') {
        *text = span_between(text->bytes + 1, span_end(*text));
        return mempcpy(to, "\\u0000", LONGEST_ESCAPE);
    }
    char part[TEXT_AT_ONCE], quoted[LONGEST_ESCAPE * TEXT_AT_ONCE + PRINTER_SLACK];
    *text = text_copy_valid(part, sizeof part, *text);
    cJSON_PrintPreallocated(&(cJSON){.type = cJSON_String, .valuestring = part}, quoted, sizeof quoted, false);
    return mempcpy(to, quoted + 1, strlen(quoted) - 2);
}

char *json_print_text(char *to, span text)
{
    *to++ = '"';
    while (text.size > 0)
        to = print_part(to, &text);
    *to = '"';
    return to + 1;
}

/* Writes what goes before a value, and returns room for `size` bytes of it, or NULL. */
static char *begin_value(output *out, const char *key, size_t size)
{
    size_t key_size = key ? strlen(key) : 0;
    char *to = output_room(out, key_size + sizeof ",\"\":" + size);
    if (!to)
        return NULL;
    if (out->separate)
        *to++ = ',';
    if (key) {
        *to++ = '"';
        to = mempcpy(to, key, key_size);
        to = mempcpy(to, "\":", 2);
    }
    out->separate = true;
    return to;
}

static void put_literal(output *out, const char *key, span literal)
{
    char *to = begin_value(out, key, literal.size);
    if (to)
        out->at = mempcpy(to, literal.bytes, literal.size);
}

void json_begin_object(output *out, const char *key)
{
    put_literal(out, key, span_of("{"));
    out->separate = false;
}

void json_end_object(output *out)
{
    output_write(out, span_of("}"));
    out->separate = true;
}

void json_begin_array(output *out, const char *key)
{
    put_literal(out, key, span_of("["));
    out->separate = false;
}

void json_end_array(output *out)
{
    output_write(out, span_of("]"));
    out->separate = true;
}

void json_put_null(output *out, const char *key)
{
    put_literal(out, key, span_of("null"));
}

void json_put_flag(output *out, const char *key, bool flag)
{
    put_literal(out, key, span_of(flag ? "true" : "false"));
}

void json_put_count(output *out, const char *key, size_t count)
{
    char *to = begin_value(out, key, NUMBER_TEXT_ROOM);
    if (to)
        out->at = number_print_integer(to, (int64_t)count);
}

/* Several values, with commas between them. */
static void put_run(output *out, const char *key, const double *values, size_t count)
{
    char *to = begin_value(out, key, count * (NUMBER_TEXT_LONGEST + 1) + NUMBER_TEXT_ROOM);
    if (to)
        out->at = number_print_run(to, values, count, NUMBER_EXACT, "null");
}

void json_put_number(output *out, const char *key, double number)
{
    put_run(out, key, &number, 1);
}

void json_put_text(output *out, const char *key, const char *text)
{
    if (!text) {
        json_put_null(out, key);
        return;
    }
    span whole = span_of(text);
    char *to = begin_value(out, key, json_text_room(whole));
    if (to)
        out->at = json_print_text(to, whole);
}

void json_put_key(output *out, const char *name)
{
    json_put_text(out, NULL, name);
    output_write(out, span_of(":"));
    out->separate = false;
}

void json_put_numbers(output *out, const char *key, const double *values, size_t rank, const size_t *shape)
{
    if (rank == 0) {
        json_put_number(out, key, *values);
        return;
    }
    size_t stride = 1;
    for (size_t axis = 1; axis < rank; axis++)
        stride *= shape[axis];
    size_t step = rank == 1 ? NUMBERS_AT_ONCE : 1;
    json_begin_array(out, key);
    for (size_t i = 0; i < shape[0] && (i == 0 || output_goes_on(out)); i += step) {
        if (rank == 1)
            put_run(out, NULL, values + i, shape[0] - i < step ? shape[0] - i : step);
        else
            json_put_numbers(out, NULL, values + i * stride, rank - 1, shape + 1);
    }
    json_end_array(out);
}

void json_put_counts(output *out, const char *key, const size_t *counts, size_t length)
{
    json_begin_array(out, key);
    for (size_t i = 0; i < length; i++)
        json_put_count(out, NULL, counts[i]);
    json_end_array(out);
}
