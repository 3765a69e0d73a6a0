/* A vector as wide as the instruction set that this file is being compiled for. For kernels/ alone. */
#ifndef SIMD_VECTOR_H
#define SIMD_VECTOR_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "simd/scalar.h"

#ifdef SIMD_SINGLE
#define BY_PRECISION(for_doubles, for_floats) for_floats
#else
#define BY_PRECISION(for_doubles, for_floats) for_doubles
#endif

#if defined(SIMD_FOR_AVX512)
#include <immintrin.h>
#define SIMD_NAME(name) name##_avx512
#define INTRINSIC(name) BY_PRECISION(_mm512_##name##_pd, _mm512_##name##_ps)
#define VECTOR_BYTES 64
#define REGISTERS 32
#elif defined(SIMD_FOR_AVX2)
#include <immintrin.h>
#define SIMD_NAME(name) name##_avx2
#define INTRINSIC(name) BY_PRECISION(_mm256_##name##_pd, _mm256_##name##_ps)
#define VECTOR_BYTES 32
#define REGISTERS 16
#else
#define SIMD_NAME(name) name##_baseline
#define VECTOR_BYTES 16
#define REGISTERS 16
#endif

/* For a helper whose constant arguments, such as a block's size, must be known where its loops are unrolled. */
#define SIMD_INLINE static inline __attribute__((always_inline))

/* A loop with a constant bound, of which every turn is compiled apart. With a sanitizer's checks in each copy, that
 * takes ten times as long to compile, so those builds keep the loop. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define unrolled_for for
#else
#define unrolled_for _Pragma("GCC unroll 16") for
#endif

enum { LANES = VECTOR_BYTES / sizeof(scalar) };

typedef scalar vec __attribute__((vector_size(VECTOR_BYTES)));
typedef scalar vec_unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(scalar)), may_alias));
typedef BY_PRECISION(int64_t, int32_t) vec_mask __attribute__((vector_size(VECTOR_BYTES))); /* of a comparison */

SIMD_INLINE vec vec_load(const scalar *from)
{
    return *(const vec_unaligned *)from;
}

SIMD_INLINE void vec_store(scalar *to, vec value)
{
    *(vec_unaligned *)to = value;
}

SIMD_INLINE vec vec_all(scalar value)
{
    return value - (vec){0};
}

SIMD_INLINE vec vec_select(vec_mask mask, vec yes, vec no)
{
#if VECTOR_BYTES == 32
    return INTRINSIC(blendv)(no, yes, (vec)mask);
#else
    return (vec)((mask & (vec_mask)yes) | (~mask & (vec_mask)no));
#endif
}

/* b where either is NaN. */
SIMD_INLINE vec vec_max(vec a, vec b)
{
#ifdef INTRINSIC
    return INTRINSIC(max)(a, b);
#else
    return vec_select(a > b, a, b);
#endif
}

/* Bit i is set where lane i of a is greater than that of b. */
SIMD_INLINE unsigned vec_greater_bits(vec a, vec b)
{
#if VECTOR_BYTES == 64
    return BY_PRECISION(_mm512_cmp_pd_mask, _mm512_cmp_ps_mask)(a, b, _CMP_GT_OQ);
#elif VECTOR_BYTES == 32
    return (unsigned)INTRINSIC(movemask)((vec)(a > b));
#else
    unsigned bits = 0;
    unrolled_for (unsigned lane = 0; lane < LANES; lane++)
        bits |= (unsigned)(a[lane] > b[lane]) << lane;
    return bits;
#endif
}

SIMD_INLINE double vec_sum(vec value)
{
#if VECTOR_BYTES == 64
    return INTRINSIC(reduce_add)(value);
#else
    unrolled_for (size_t half = LANES / 2; half > 0; half /= 2)
        unrolled_for (size_t lane = 0; lane < half; lane++)
            value[lane] += value[lane + half];
    return value[0];
#endif
}

/* Adds the sum of each vector's lanes to to[0] … to[3], for about the cost of one vec_sum. */
SIMD_INLINE void vec_add_four_sums(double *to, const vec four[4])
{
#ifdef INTRINSIC
    BY_PRECISION(__m256d, __m256) half[4];
    for (int i = 0; i < 4; i++) {
#if VECTOR_BYTES == 64
        half[i] = BY_PRECISION(_mm512_castpd512_pd256(four[i]) + _mm512_extractf64x4_pd(four[i], 1),
                               _mm512_castps512_ps256(four[i]) + _mm512_extractf32x8_ps(four[i], 1));
#else
        half[i] = four[i];
#endif
    }
#ifdef SIMD_SINGLE
    __m256 first = _mm256_unpacklo_ps(half[0], half[1]) + _mm256_unpackhi_ps(half[0], half[1]);
    __m256 second = _mm256_unpacklo_ps(half[2], half[3]) + _mm256_unpackhi_ps(half[2], half[3]);
    __m256 both = _mm256_shuffle_ps(first, second, 0x44) + _mm256_shuffle_ps(first, second, 0xEE);
    __m256d sums = _mm256_cvtps_pd(_mm256_castps256_ps128(both) + _mm256_extractf128_ps(both, 1));
#else
    __m256d first = _mm256_unpacklo_pd(half[0], half[1]) + _mm256_unpackhi_pd(half[0], half[1]);
    __m256d second = _mm256_unpacklo_pd(half[2], half[3]) + _mm256_unpackhi_pd(half[2], half[3]);
    __m256d sums = _mm256_blend_pd(first, second, 0xC) + _mm256_permute2f128_pd(first, second, 0x21);
#endif
    _mm256_storeu_pd(to, _mm256_loadu_pd(to) + sums);
#else
    for (int i = 0; i < 4; i++)
        to[i] += vec_sum(four[i]);
#endif
}

SIMD_INLINE vec vec_sqrt(vec x)
{
#ifdef INTRINSIC
    return INTRINSIC(sqrt)(x);
#else
    unrolled_for (size_t lane = 0; lane < LANES; lane++)
        x[lane] = BY_PRECISION(sqrt, sqrtf)(x[lane]);
    return x;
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
    static const scalar INDEXES[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vec_load(INDEXES) < vec_all((scalar)count);
}

#endif
