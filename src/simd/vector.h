/* A vector of doubles as wide as the instruction set that this file is being compiled for. For kernels/ alone. */
#ifndef SIMD_VECTOR_H
#define SIMD_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(SIMD_FOR_AVX512)
#include <immintrin.h>
#include <sleef.h>
#define SIMD_NAME(name) name##_avx512
#define LANES 8
#define REGISTERS 32
#elif defined(SIMD_FOR_AVX2)
#include <immintrin.h>
#include <sleef.h>
#define SIMD_NAME(name) name##_avx2
#define LANES 4
#define REGISTERS 16
#else
#include <sleef.h>
#define SIMD_NAME(name) name##_baseline
#define LANES 2
#define REGISTERS 16
#endif

/* For a helper whose constant arguments, such as a block's size, must be known where its loops are unrolled. */
#define SIMD_INLINE static inline __attribute__((always_inline))

typedef double vec __attribute__((vector_size(LANES * sizeof(double))));
typedef double vec_unaligned __attribute__((vector_size(LANES * sizeof(double)), aligned(8), may_alias));
typedef int64_t vec_mask __attribute__((vector_size(LANES * sizeof(double)))); /* what a comparison gives */

SIMD_INLINE vec vec_load(const double *from)
{
    return *(const vec_unaligned *)from;
}

SIMD_INLINE void vec_store(double *to, vec value)
{
    *(vec_unaligned *)to = value;
}

SIMD_INLINE vec vec_all(double value)
{
    return value - (vec){0};
}

SIMD_INLINE vec vec_select(vec_mask mask, vec yes, vec no)
{
#if LANES == 4
    return _mm256_blendv_pd(no, yes, (vec)mask);
#else
    return (vec)((mask & (vec_mask)yes) | (~mask & (vec_mask)no));
#endif
}

/* b where either is NaN. */
SIMD_INLINE vec vec_max(vec a, vec b)
{
#if LANES == 8
    return _mm512_max_pd(a, b);
#elif LANES == 4
    return _mm256_max_pd(a, b);
#else
    return vec_select(a > b, a, b);
#endif
}

/* Bit i is set where lane i of a is greater than that of b. */
SIMD_INLINE unsigned vec_greater_bits(vec a, vec b)
{
#if LANES == 8
    return _mm512_cmp_pd_mask(a, b, _CMP_GT_OQ);
#elif LANES == 4
    return (unsigned)_mm256_movemask_pd((vec)(a > b));
#else
    return (unsigned)(a[0] > b[0]) | (unsigned)(a[1] > b[1]) << 1;
#endif
}

SIMD_INLINE double vec_sum(vec value)
{
#if LANES == 8
    return _mm512_reduce_add_pd(value);
#elif LANES == 4
    return (value[0] + value[2]) + (value[1] + value[3]);
#else
    return value[0] + value[1];
#endif
}

/* Adds the sum of each vector's lanes to to[0] … to[3], for about the cost of one vec_sum. */
SIMD_INLINE void vec_add_four_sums(double *to, const vec four[4])
{
#if LANES >= 4
    __m256d half[4];
    for (int i = 0; i < 4; i++) {
#if LANES == 8
        half[i] = _mm512_castpd512_pd256(four[i]) + _mm512_extractf64x4_pd(four[i], 1);
#else
        half[i] = four[i];
#endif
    }
    __m256d first = _mm256_unpacklo_pd(half[0], half[1]) + _mm256_unpackhi_pd(half[0], half[1]);
    __m256d second = _mm256_unpacklo_pd(half[2], half[3]) + _mm256_unpackhi_pd(half[2], half[3]);
    __m256d sums = _mm256_blend_pd(first, second, 0xC) + _mm256_permute2f128_pd(first, second, 0x21);
    _mm256_storeu_pd(to, _mm256_loadu_pd(to) + sums);
#else
    for (int i = 0; i < 4; i++)
        to[i] += vec_sum(four[i]);
#endif
}

SIMD_INLINE vec vec_sqrt(vec x)
{
#if LANES == 8
    return _mm512_sqrt_pd(x);
#elif LANES == 4
    return _mm256_sqrt_pd(x);
#else
    return (vec){sqrt(x[0]), sqrt(x[1])};
#endif
}

/* Set in the lanes that are not NaN. */
SIMD_INLINE vec_mask vec_known(vec x)
{
    return x >= vec_all(-INFINITY);
}

/* Set in the first `count` lanes. */
SIMD_INLINE vec_mask vec_first(ptrdiff_t count)
{
    static const double INDEXES[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return vec_load(INDEXES) < vec_all((double)count);
}

SIMD_INLINE vec vec_exp(vec x)
{
#if LANES == 8
    return Sleef_expd8_u10avx512f(x);
#elif LANES == 4
    return Sleef_expd4_u10avx2(x);
#elif defined(__SSE2__) || defined(__ARM_NEON)
    return Sleef_expd2_u10(x);
#else
    return (vec){exp(x[0]), exp(x[1])};
#endif
}

/* 2ˣ, to 3.5 units in the last place: quicker than vec_exp. */
SIMD_INLINE vec vec_exp2(vec x)
{
#if LANES == 8
    return Sleef_exp2d8_u35avx512f(x);
#elif LANES == 4
    return Sleef_exp2d4_u35avx2(x);
#elif defined(__SSE2__) || defined(__ARM_NEON)
    return Sleef_exp2d2_u35(x);
#else
    return (vec){exp2(x[0]), exp2(x[1])};
#endif
}

SIMD_INLINE vec vec_log(vec x)
{
#if LANES == 8
    return Sleef_logd8_u10avx512f(x);
#elif LANES == 4
    return Sleef_logd4_u10avx2(x);
#elif defined(__SSE2__) || defined(__ARM_NEON)
    return Sleef_logd2_u10(x);
#else
    return (vec){log(x[0]), log(x[1])};
#endif
}

#endif
