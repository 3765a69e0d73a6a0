/* A sum over blocks of rows that has the same bits on any number of threads: each block has sums of its own, and they
 * are merged in the blocks' order. */
#ifndef BASE_REDUCE_H
#define BASE_REDUCE_H

#include "base/run.h"

typedef struct reduction {
    size_t blocks;
    size_t size; /* doubles in the sums */
    size_t scratch_bytes;
    /* Adds one block to `sums`, which are zero. The rest is as for a fitd_task. */
    fitd_status (*add_block)(fitd_run *scope, void *context, size_t block, void *scratch, double *sums);
    /* Merges the next block's sums into the total. NULL adds them. */
    void (*merge)(size_t size, const double *part, double *total);
    void *context;
    bool onto; /* the blocks are merged into what `total` holds; otherwise that is overwritten */
} reduction;

fitd_status reduce(fitd_run *run, const reduction *self, double *total);

#endif
