/* Streams of random numbers that are fixed by a seed and two keys, so that no result depends on which thread drew
 * it. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

random_stream random_open(uint64_t seed, uint64_t key, uint64_t subkey);

uint64_t random_bits(random_stream *stream);
double random_uniform(random_stream *stream);             /* in [0, 1) */
size_t random_below(random_stream *stream, size_t bound); /* in [0, bound) */
double random_normal(random_stream *stream);
double random_chi_squared(random_stream *stream, double degrees_of_freedom);

/* Sets `order` to the numbers 0 to count − 1, shuffled. */
void random_permutation(random_stream *stream, size_t count, size_t *order);

/* An index drawn in proportion to its weight, given the running sums of `count` weights. */
size_t random_choice(random_stream *stream, size_t count, const double *cumulative);

/* Scrambles 64 bits, one to one. Also serves as the step of a hash. */
static inline uint64_t random_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBu;
    return bits ^ (bits >> 31);
}

#endif
