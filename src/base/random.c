/* SplitMix64 (Steele, Lea and Flood 2014), with GSL's distributions on top.
 *
 * GSL's own generators keep 32 bits of a seed and take microseconds to seed; a stream here is opened for each row. */
#include "base/random.h"

#include <gsl/gsl_randist.h>

static const uint64_t GOLDEN_GAMMA = 0x9E3779B97F4A7C15u; /* 2⁶⁴ over the golden ratio */

random_stream random_open(uint64_t seed, uint64_t key, uint64_t subkey)
{
    uint64_t state = random_mix(seed + GOLDEN_GAMMA);
    state = random_mix((state ^ key) + GOLDEN_GAMMA);
    return (random_stream){random_mix((state ^ subkey) + GOLDEN_GAMMA)};
}

uint64_t random_bits(random_stream *stream)
{
    return random_mix(stream->state += GOLDEN_GAMMA);
}

double random_uniform(random_stream *stream)
{
    return (double)(random_bits(stream) >> 11) * 0x1p-53;
}

size_t random_below(random_stream *stream, size_t bound)
{
    return (size_t)(random_uniform(stream) * (double)bound);
}

static unsigned long next_word(void *stream)
{
    return random_bits(stream) >> 32;
}

static double next_uniform(void *stream)
{
    return random_uniform(stream);
}

static const gsl_rng_type GENERATOR = {
    .name = "splitmix64", .max = UINT32_MAX, .get = next_word, .get_double = next_uniform};

double random_normal(random_stream *stream)
{
    return gsl_ran_gaussian_ziggurat(&(gsl_rng){.type = &GENERATOR, .state = stream}, 1);
}

double random_chi_squared(random_stream *stream, double degrees_of_freedom)
{
    return gsl_ran_chisq(&(gsl_rng){.type = &GENERATOR, .state = stream}, degrees_of_freedom);
}

void random_permutation(random_stream *stream, size_t count, size_t *order)
{
    for (size_t i = 0; i < count; i++) {
        size_t place = random_below(stream, i + 1);
        order[i] = place < i ? order[place] : i;
        order[place] = i;
    }
}

size_t random_choice(random_stream *stream, size_t count, const double *cumulative)
{
    size_t low = 0, high = count - 1;
    double mark = random_uniform(stream) * cumulative[high];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (cumulative[middle] > mark)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
