/* A set of spans that numbers them in the order of their arrival. */
#ifndef TABLE_SPAN_SET_H
#define TABLE_SPAN_SET_H

#include "base/hash_set.h"
#include "base/span.h"

/* All zero is the empty set. It does not copy the bytes of its items. */
typedef struct span_set {
    size_t count, room;
    span *items;
    hash_set index;
} span_set;

/* The item's number, or FITD_NONE if it is not in the set. */
size_t span_set_find(const span_set *self, span item);

/* The item's number, which is the old count if it is new, or FITD_NONE if there is no memory. */
size_t span_set_add(fitd_run *run, span_set *self, span item);

#endif
