/* Exponentials and logarithms of vectors, from SLEEF and glibc. For kernels/ alone.
 *
 * On x86, glibc's are the quicker, but are slow where an argument or a result is not a normal number. So vec_exp2 and
 * vec_log are for arguments that are held in range. glibc has no header for them, only the names of the vector ABI. */
#ifndef SIMD_ELEMENTARY_H
#define SIMD_ELEMENTARY_H

#include <sleef.h>

#include "simd/vector.h"

#ifdef INTRINSIC
#if VECTOR_BYTES == 64
#define FROM_GLIBC(name) __asm__(BY_PRECISION("_ZGVeN8v_" name, "_ZGVeN16v_" name "f")) __attribute__((const))
#define vec_exp BY_PRECISION(Sleef_expd8_u10avx512f, Sleef_expf16_u10avx512f)
#else
#define FROM_GLIBC(name) __asm__(BY_PRECISION("_ZGVdN4v_" name, "_ZGVdN8v_" name "f")) __attribute__((const))
#define vec_exp BY_PRECISION(Sleef_expd4_u10avx2, Sleef_expf8_u10avx2)
#endif
vec vec_exp2(vec x) FROM_GLIBC("exp2");
vec vec_log(vec x) FROM_GLIBC("log");
#elif defined(__SSE2__) || defined(__ARM_NEON)
#define vec_exp2 BY_PRECISION(Sleef_exp2d2_u35, Sleef_exp2f4_u35)
#define vec_exp BY_PRECISION(Sleef_expd2_u10, Sleef_expf4_u10)
#define vec_log BY_PRECISION(Sleef_logd2_u10, Sleef_logf4_u10)
#else
SIMD_INLINE vec vec_each(double (*function)(double), vec x)
{
    for (size_t lane = 0; lane < LANES; lane++)
        x[lane] = (scalar)function(x[lane]);
    return x;
}
#define vec_exp2(x) vec_each(exp2, x)
#define vec_exp(x) vec_each(exp, x)
#define vec_log(x) vec_each(log, x)
#endif

#endif
