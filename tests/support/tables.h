/* What the readers make of a body, as a line of text that a test can compare. */
#ifndef SUPPORT_TABLES_H
#define SUPPORT_TABLES_H

#include "format/read/body.h"
#include "support/suite.h"

/* A body, and what a fit with no other options should get from it.
 *
 * A table reads `a b: 1 2, 3 NA !code`: its names if it has any, its rows, and its warnings.
 * A refusal reads `400 code`, then perhaps a colon and words that its message must hold. */
typedef struct reading_case {
    const char *body, *expected;
    dialect_options options;
    const char *content_type;
    size_t body_size; /* 0 takes the body as a string */
} reading_case;

#define READS(text, result) {.body = (text), .expected = (result)}

void assert_reading(const reading_case *each);

/* Reads a copy that has no byte to spare, so that a sanitizer sees any look past its end. It lasts until the next
 * call. */
fitd_status test_read_table(fitd_run *run, const reading_case *each, table *result);

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
