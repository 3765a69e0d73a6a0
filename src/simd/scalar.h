/* What a vector's lane holds: a double, except in a file of kernels/ that first defines SIMD_SINGLE. */
#ifndef SIMD_SCALAR_H
#define SIMD_SCALAR_H

#ifdef SIMD_SINGLE
typedef float scalar;
#else
typedef double scalar;
#endif

#endif
