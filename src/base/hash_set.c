/* Making a hash set, and its keyed hash. */
#include "base/hash_set.h"

#include <math.h>
#include <string.h>
#include <time.h>

static uint64_t mix(uint64_t value)
{
    unsigned __int128 product = (unsigned __int128)value * 0x9E3779B97F4A7C15; /* 2⁶⁴ over the golden ratio */
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

fitd_status hash_set_make(fitd_run *run, size_t most, hash_set *self)
{
    size_t slots = 2;
    while (slots <= most + most / 2)
        slots *= 2;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *self = (hash_set){.mask = slots - 1,
                       .slots = fitd_alloc_zero(run, slots, sizeof *self->slots),
                       .key = mix((uint64_t)now.tv_nsec ^ mix((uintptr_t)&now))};
    return fitd_status_of(run);
}

uint64_t hash_bytes(const hash_set *self, const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t hash = mix(self->key + size), word;
    for (; size >= sizeof word; next += sizeof word, size -= sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash ^ word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *next++;
    return mix(mix(hash ^ word));
}

uint64_t hash_doubles(const hash_set *self, const double *values, size_t count, size_t stride)
{
    uint64_t hash = self->key, word;
    for (size_t i = 0; i < count; i++) {
        double value = isnan(values[i * stride]) ? NAN : values[i * stride] + 0.0;
        memcpy(&word, &value, sizeof word);
        hash = mix(hash ^ word) + i;
    }
    return mix(hash);
}
