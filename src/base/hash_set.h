/* A hash set of items that the caller keeps and numbers, with linear probing. */
#ifndef BASE_HASH_SET_H
#define BASE_HASH_SET_H

#include "base/run.h"

typedef struct hash_set {
    size_t mask;     /* the count of slots, a power of two, less 1 */
    uint32_t *slots; /* an item's number plus 1, or 0. Free it with fitd_free */
    uint64_t key;    /* unforeseeable, so that nobody can choose items that collide. No result may depend on it */
} hash_set;

/* An empty set that is at most two thirds full with `most` items. */
fitd_status hash_set_make(fitd_run *run, size_t most, hash_set *self);

uint64_t hash_bytes(const hash_set *self, const void *bytes, size_t size);

/* Of `count` doubles that lie `stride` apart. The two zeros are alike, and so are all NaNs. */
uint64_t hash_doubles(const hash_set *self, const double *values, size_t count, size_t stride);

/* The slot of the item for which `is_wanted` holds, or the empty one where that would go. */
static inline uint32_t *hash_set_slot(const hash_set *self, uint64_t hash,
                                      bool (*is_wanted)(const void *context, size_t item), const void *context)
{
    for (size_t at = hash;; at++) {
        uint32_t *slot = &self->slots[at & self->mask];
        if (*slot == 0 || is_wanted(context, *slot - 1))
            return slot;
    }
}

#endif
