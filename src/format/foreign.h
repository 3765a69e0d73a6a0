/* Bodies that are not read, and what to tell their senders. */
#ifndef FORMAT_FOREIGN_H
#define FORMAT_FOREIGN_H

#include "base/span.h"

/* Fails with FITD_UNSUPPORTED for a compressed file, a workbook and the like, known by its first bytes or else by its
 * media type. `field` is the part of a form, or NULL for the body. */
fitd_status foreign_check(fitd_run *run, span bytes, span media_type, const char *field);

#endif
