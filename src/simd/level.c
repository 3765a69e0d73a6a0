/* Choosing the instruction set, once, from the CPU and the environment. */
#include "simd/level.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "fitd/pool.h"

static const char *const NAMES[] = {"baseline", "avx2", "avx512"};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static simd_level chosen; /* written once */

simd_level simd_best(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? SIMD_AVX512 : SIMD_AVX2;
#endif
    return SIMD_BASELINE;
}

static void choose(void)
{
    const char *wanted = getenv("FITD_SIMD");
    chosen = simd_best();
    for (simd_level level = SIMD_BASELINE; wanted && level < chosen; level++)
        if (strcmp(wanted, NAMES[level]) == 0)
            chosen = level;
}

simd_level simd_chosen(void)
{
    pthread_once(&once, choose);
    return chosen;
}

const char *fitd_instruction_set(void)
{
    return NAMES[simd_chosen()];
}
