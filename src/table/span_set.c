/* A hash table with linear probing, at most half full. Its key differs each time, and no result depends on the key. */
#include "table/span_set.h"

#include <time.h>

enum { FIRST_SLOT_COUNT = 32 };

static uint64_t mix(uint64_t value)
{
    unsigned __int128 product = (unsigned __int128)value * 0x9E3779B97F4A7C15; /* 2⁶⁴ over the golden ratio */
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t span_hash_key(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return mix((uint64_t)now.tv_nsec ^ mix((uintptr_t)&now));
}

uint64_t span_hash(span item, uint64_t key)
{
    uint64_t hash = mix(key + item.size), word;
    size_t done = 0;
    for (; done + sizeof word <= item.size; done += sizeof word) {
        memcpy(&word, item.bytes + done, sizeof word);
        hash = mix(hash ^ word);
    }
    for (word = 0; done < item.size; done++)
        word = word << 8 | (unsigned char)item.bytes[done];
    return mix(hash ^ word);
}

/* The slot that holds the item, or the empty one where it would go. */
static uint32_t *slot_of(const span_set *self, span item)
{
    for (size_t at = span_hash(item, self->key);; at++) {
        uint32_t *slot = &self->slots[at & (self->slot_count - 1)];
        if (*slot == 0 || span_equal(self->items[*slot - 1], item))
            return slot;
    }
}

size_t span_set_find(const span_set *self, span item)
{
    uint32_t found = self->count ? *slot_of(self, item) : 0;
    return found ? found - 1 : FITD_NONE;
}

static bool grow(fitd_run *run, span_set *self)
{
    size_t slot_count = self->slot_count ? 2 * self->slot_count : FIRST_SLOT_COUNT;
    span *items = fitd_resize(run, self->items, slot_count / 2, sizeof *items);
    if (!items)
        return false;
    self->items = items;
    uint32_t *slots = fitd_alloc_zero(run, slot_count, sizeof *slots);
    if (!slots)
        return false;
    fitd_free(self->slots);
    self->slots = slots;
    self->slot_count = slot_count;
    self->key = span_hash_key();
    for (size_t i = 0; i < self->count; i++)
        *slot_of(self, items[i]) = (uint32_t)i + 1;
    return true;
}

size_t span_set_add(fitd_run *run, span_set *self, span item)
{
    if (self->count == self->slot_count / 2 && !grow(run, self))
        return FITD_NONE;
    uint32_t *slot = slot_of(self, item);
    if (*slot == 0) {
        self->items[self->count++] = item;
        *slot = (uint32_t)self->count;
    }
    return *slot - 1;
}
