/* A request's body, of any kind, reduced to named spans of bytes and a table that is yet to be read. */
#ifndef FORMAT_READ_BODY_H
#define FORMAT_READ_BODY_H

#include "format/read/delimited.h"
#include "format/read/form.h"
#include "format/sniff/sniff.h"

enum { BODY_MAX_FIELDS = 256 };

/* A member of a JSON body or a part of a form, other than `data`. Both spans are UTF-8, unless the value is a .npy
 * file. Names may repeat. */
typedef struct body_field {
    span name, value;
    bool is_json; /* well-formed JSON, as json.h takes it; otherwise text, to be read as in a query string */
} body_field;

typedef struct request_body {
    size_t field_count;
    body_field *fields;
    file_type format; /* of the table */
    char *copy;       /* the block that holds the document, if that had to be unpacked or converted; or NULL */

    /* The rest is for body_read_table. */
    span document, data;
    json_outline outline;
    bool byte_order_mark;
    size_t unpack_room; /* how many more bytes may be unpacked */
} request_body;

/* Either header may be NULL. The bytes are not changed, and must outlive the result and its table. What is compressed
 * may unpack to `most` bytes in all. */
fitd_status body_split(fitd_run *run, const char *content_type, const char *content_encoding, span bytes, size_t most,
                       request_body *body);

/* The same for a form whose parts, at most BODY_MAX_FIELDS, were never joined. */
fitd_status body_of_parts(fitd_run *run, const form_part *parts, size_t count, size_t most, request_body *body);

/* Fails, naming `data`, if the body has no table or the table has no cells. */
fitd_status body_read_table(fitd_run *run, const request_body *body, const dialect_options *options, table *result);

/* Reads the values of the option `field` as a table of one column. `value` is a checked JSON array if `is_json`, and
 * otherwise a .npy file or text: a JSON array, or values between commas or on lines of their own. `codes` may be
 * NULL. */
fitd_status body_read_column(fitd_run *run, span value, bool is_json, const char *field, const table_codes *codes,
                             table *result);

#endif
