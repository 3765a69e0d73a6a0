/* The parts of a multipart/form-data body (RFC 7578), and the headers that describe a body or a part. */
#ifndef FORMAT_READ_FORM_H
#define FORMAT_READ_FORM_H

#include "base/span.h"

typedef struct form_part {
    span name, content_type, content; /* the type is empty where the part gives none */
} form_part;

/* Fills in up to `most` parts, which point into `body`. */
fitd_status form_split(fitd_run *run, span body, span boundary, form_part *parts, size_t most, size_t *count);

/* Of a header such as `text/csv; charset="utf-8"`: what comes before the parameters, and one of them, without its
 * quotes. A parameter that is absent has NULL bytes. */
span header_value(span header);
span header_parameter(span header, const char *name);

#endif
