/* Which instruction set the inner loops use.
 *
 * Each file in kernels/ is compiled once for each level and defines one table of functions, named with SIMD_NAME. Its
 * header declares the tables with SIMD_DECLARE, and callers pick one with SIMD_PICK. */
#ifndef SIMD_LEVEL_H
#define SIMD_LEVEL_H

typedef enum simd_level { SIMD_BASELINE, SIMD_AVX2, SIMD_AVX512 } simd_level;

/* The highest level that this CPU has. */
simd_level simd_best(void);

/* That level, or a lower one if FITD_SIMD names it: baseline, avx2 or avx512. Decided once. */
simd_level simd_chosen(void);

#ifdef __x86_64__
#define SIMD_DECLARE(type, name) extern const type name##_baseline, name##_avx2, name##_avx512
#define SIMD_PICK(name, level)                                                                                         \
    ((level) == SIMD_AVX512 ? &name##_avx512 : (level) == SIMD_AVX2 ? &name##_avx2 : &name##_baseline)
#else
#define SIMD_DECLARE(type, name) extern const type name##_baseline
#define SIMD_PICK(name, level) ((void)(level), &name##_baseline)
#endif

#endif
