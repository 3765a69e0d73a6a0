/* A set of spans that numbers them in the order of their arrival. */
#ifndef TABLE_SPAN_SET_H
#define TABLE_SPAN_SET_H

#include "base/span.h"

/* All zero is the empty set. It does not copy the bytes of its items. */
typedef struct span_set {
    size_t count;
    span *items;
    size_t slot_count;
    uint32_t *slots; /* an item's number plus 1, or 0 */
    uint64_t key;
} span_set;

/* The item's number, or FITD_NONE if it is not in the set. */
size_t span_set_find(const span_set *self, span item);

/* The item's number, which is the old count if it is new, or FITD_NONE if there is no memory. */
size_t span_set_add(fitd_run *run, span_set *self, span item);

/* For a hash table of one's own: a key that a client cannot foresee, and so cannot choose colliding items for. */
uint64_t span_hash_key(void);
uint64_t span_hash(span item, uint64_t key);

#endif
