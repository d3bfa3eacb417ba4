/* For loops that the compiler turns into vector code. */
#ifndef MEMWALL_BASE_VECTORISED_H
#define MEMWALL_BASE_VECTORISED_H

#include <stdint.h> /* defines __GLIBC__ */

/* Checked code is not vectorised, and takes long to compile. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MW_SANITIZED
#endif

/* The loader picks among builds of such a function: for AVX-512, for AVX2, and for any processor. Compare it
 * with plain code in a suite named fast_paths, which tests/vector_builds/ runs with each build. */
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(__clang__) || defined(MW_SANITIZED)
#define MW_VECTOR_BUILDS 1
#define MW_VECTORISED
#elif __GNUC__ >= 12
#define MW_VECTOR_BUILDS 3
#define MW_VECTORISED __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define MW_VECTOR_BUILDS 2
#define MW_VECTORISED __attribute__((target_clones("avx2", "default")))
#endif

/* A helper becomes part of each build only if it is inlined. The first inlines all that a function calls in
 * its file, and the second marks one helper. */
#ifdef MW_SANITIZED
#define MW_FLATTENED
#define MW_INLINE static inline
#else
#define MW_FLATTENED __attribute__((flatten))
#define MW_INLINE static inline __attribute__((always_inline))
#endif

/* Before a short loop whose trips are independent. Unrolled first, it would seldom become vector code. */
#if defined(__clang__) || defined(MW_SANITIZED)
#define MW_ONE_VECTOR
#else
#define MW_ONE_VECTOR _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

/* Vector units multiply 32 bits by 32 much faster than 64 by 64. */
static inline uint64_t mw_low_product(uint64_t x, uint64_t y)
{
    return (uint64_t)(uint32_t)x * (uint32_t)y;
}

#endif
