/* JSON as spans of bytes: checking it, walking it, and reading its arrays of numbers without building a tree.
 *
 * Checked text is one well-formed value in UTF-8 with no space around it, so its first byte tells its type. It is
 * strict JSON but for the bare words NaN, Infinity and -Infinity, which Python writes. The values within it are checked
 * too. `field` names the option in errors, and results belong to the run. */
#ifndef FORMAT_JSON_JSON_H
#define FORMAT_JSON_JSON_H

#include "base/span.h"

enum { JSON_MAX_DEPTH = 64, JSON_MAX_RANK = 3 };

typedef enum json_type { JSON_NULL, JSON_BOOLEAN, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } json_type;

typedef struct json_member {
    span name; /* unescaped */
    span value;
} json_member;

/* Checks JSON text from a query or a form, and trims it, of a byte-order mark too. */
fitd_status json_check(fitd_run *run, span *text, const char *field);

/* The rest take checked text. */

json_type json_type_of(span value);

/* An object's members or an array's elements, in order. Another type, or more than `most`, is an error. */
fitd_status json_members(fitd_run *run, span object, const char *field, size_t most, json_member **members,
                         size_t *count);
fitd_status json_elements(fitd_run *run, span array, const char *field, size_t most, span **elements, size_t *count);

/* A string's text, unescaped, with a NUL after it. Another type, or a NUL within it, is an error. */
fitd_status json_string(fitd_run *run, span string, const char *field, const char **text);

/* False unless the value is a finite number. */
bool json_number(span value, double *number);

/* A number (rank 0), a vector, a matrix or a stack of matrices. An empty array has rank 1 and no values. */
typedef struct json_numbers {
    size_t rank, shape[JSON_MAX_RANK], count;
    double *values;
} json_numbers;

/* Anything but finite numbers in arrays of even lengths is an error. */
fitd_status json_read_numbers(fitd_run *run, span value, const char *field, json_numbers *numbers);

/* An array's elements in pieces that can be read side by side. For the readers in format/. */
typedef struct json_outline {
    size_t piece_count;
    struct table_piece *pieces;
} json_outline;

#endif
