/* For loops that the compiler turns into vector code. */
#ifndef MEMWALL_COMMON_VECTORISED_H
#define MEMWALL_COMMON_VECTORISED_H

#include <stdint.h> /* defines __GLIBC__ */

/* The loader picks between two builds of such a function. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define MW_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define MW_VECTORISED
#endif

/* Vector units multiply 32 bits by 32 much faster than 64 by 64. */
static inline uint64_t mw_low_product(uint64_t x, uint64_t y)
{
    return (uint64_t)(uint32_t)x * (uint32_t)y;
}

#endif
