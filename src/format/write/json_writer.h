/* JSON on one line, written as it is made. `key` is a member's name, which needs no escape, or NULL within an array. */
#ifndef FORMAT_WRITE_JSON_WRITER_H
#define FORMAT_WRITE_JSON_WRITER_H

#include "format/write/output.h"

void json_begin_object(output *out, const char *key);
void json_end_object(output *out);
void json_begin_array(output *out, const char *key);
void json_end_array(output *out);

/* A member's name that may need escapes. Its value follows, with a NULL key. */
void json_put_key(output *out, const char *name);

void json_put_null(output *out, const char *key);
void json_put_flag(output *out, const char *key, bool flag);
void json_put_count(output *out, const char *key, size_t count);

/* Reads back to the same bits. JSON has no NaN or infinity, so those are null. */
void json_put_number(output *out, const char *key, double number);

/* NULL is null. */
void json_put_text(output *out, const char *key, const char *text);

/* A number (rank 0), a vector, or arrays of them: json_put_numbers(out, "means", means, 2, (size_t[]){rows,
 * columns}). */
void json_put_numbers(output *out, const char *key, const double *values, size_t rank, const size_t *shape);

void json_put_counts(output *out, const char *key, const size_t *counts, size_t length);

/* For writers that have their own room: a string in quotes, in which bytes that are not UTF-8 become U+FFFD. Returns
 * the end of its text. */
char *json_print_text(char *to, span text);
size_t json_text_room(span text);

#endif
