/* A reply's bytes as a chain of pieces, so that nothing is moved when it grows.
 *
 * A failure to get memory is recorded in the run and makes later writes do nothing, so a writer checks once, at the
 * end. */
#ifndef FORMAT_WRITE_OUTPUT_H
#define FORMAT_WRITE_OUTPUT_H

#include <sys/uio.h>

#include "base/span.h"

typedef struct output {
    fitd_run *run;   /* does the work */
    fitd_run *owner; /* of the pieces: `run`, or a run around it */
    bool failed;
    bool separate;          /* for json_writer.h: a comma must come before the next value */
    char *start, *at, *end; /* the open piece, and the room after it */
    struct iovec *pieces;
    size_t piece_count, piece_capacity;
    size_t size; /* of the closed pieces */
} output;

output output_open(fitd_run *run, fitd_run *owner);

/* Where `size` bytes may be written, or NULL after a failure. Set `at` to the end of what was written. */
char *output_room(output *out, size_t size);

void output_write(output *out, span bytes);

/* Appends pieces without copying their bytes, which must last as long as the owner. */
void output_attach(output *out, const struct iovec *pieces, size_t count);

/* Fails the output if its run has been cancelled. Returns whether writing should go on. */
bool output_goes_on(output *out);

/* Closes the last piece. A small output ends as a single piece, which the network takes in one call. */
fitd_status output_finish(output *out);

#endif
