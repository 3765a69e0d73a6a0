/* What the fuzz targets share. A target aborts when a promise of the code is broken, as the sanitizers do. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "format/read/body.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define require(condition) ((condition) ? (void)0 : fuzz_abort(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_abort(const char *condition, const char *file, int line);

/* A run on one thread with a small budget. Closing it checks its error, its warnings, and that the budget is whole. */
void fuzz_open(fitd_run *run);
void fuzz_close(fitd_run *run);

/* Reads a body and takes from it all that a route might. */
void fuzz_read_body(const char *content_type, span bytes, dialect_options options);

#endif
