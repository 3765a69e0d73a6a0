/* Several arrays in one block, sized and carved by the same lines:
 *
 *     for (scratch block = {0}; scratch_next(run, &block);) {
 *         self->means = scratch_doubles(&block, count * columns);
 *         self->labels = scratch_take(&block, rows, sizeof *self->labels);
 *     }
 *
 * The first turn measures, and the second carves. The first array starts the block, so freeing it frees all. Each is
 * aligned to 64 bytes, and under AddressSanitizer each is followed by a gap that may not be touched. */
#ifndef BASE_SCRATCH_H
#define BASE_SCRATCH_H

#include <sanitizer/asan_interface.h>

#include "base/run.h"

typedef struct scratch {
    char *block; /* NULL while measuring. Set it to carve a block that is there already */
    size_t used; /* bytes */
    int turns;
} scratch;

#if __has_feature(address_sanitizer) || defined(__SANITIZE_ADDRESS__)
enum { SCRATCH_ALIGNMENT = 64, SCRATCH_GAP = 64 };
#else
enum { SCRATCH_ALIGNMENT = 64, SCRATCH_GAP = 0 };
#endif

/* Returns NULL while measuring. */
static inline void *scratch_take(scratch *self, size_t count, size_t size)
{
    size_t bytes = fitd_times(count, size);
    size_t padded = fitd_plus(bytes, SCRATCH_GAP + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
    char *array = self->block ? self->block + self->used : NULL;
    self->used = fitd_plus(self->used, padded);
    if (array) {
        ASAN_POISON_MEMORY_REGION(array, padded);
        ASAN_UNPOISON_MEMORY_REGION(array, bytes);
    }
    return array;
}

static inline double *scratch_doubles(scratch *self, size_t count)
{
    return scratch_take(self, count, sizeof(double));
}

/* True twice, unless there is no memory for the block, which is recorded in `run`. */
static inline bool scratch_next(fitd_run *run, scratch *self)
{
    if (self->turns++ != 1)
        return self->turns == 1;
    self->block = fitd_alloc(run, self->used, 1);
    self->used = 0;
    return self->block != NULL;
}

#endif
