/* Unpacking gzip (RFC 1952). */
#ifndef FORMAT_READ_GZIP_H
#define FORMAT_READ_GZIP_H

#include "base/span.h"

bool gzip_opens(span bytes);

/* Replaces `*bytes` with what they hold, in a new block of the run. Fails as soon as that is more than `most` bytes.
 * `field` is the part of a form, or NULL for the body. */
fitd_status gzip_unpack(fitd_run *run, const char *field, size_t most, span *bytes);

#endif
