/*
 * Inputs as a counter-based function of (key, argument, index), bit-identical on the CPU and on
 * every device. This header stands alone, and is compiled as C, as HIP and as CUDA.
 */
#ifndef COMMON_PROBLEM_FILL_H
#define COMMON_PROBLEM_FILL_H

#include <stdint.h>

#if defined(__HIP__) || defined(__CUDACC__)
#define FILL_FUNCTION static __device__ inline
#else
#define FILL_FUNCTION static inline
#endif

enum element_type {
    TYPE_FLOAT,
    TYPE_HALF,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_BYTE
};

/* The secret of one run. */
struct fill_key {
    uint64_t words[2];
};

/* How one buffer is filled. Plain data with no pointers: it is passed to kernels by value. */
struct fill {
    uint32_t type; /* enum element_type */
    uint64_t count;
};

FILL_FUNCTION uint32_t element_size(uint32_t type) {
    return type == TYPE_BYTE ? 1 : type == TYPE_HALF ? 2 : 4;
}

/* The bits of one element, in the low end of the result. */
FILL_FUNCTION uint32_t fill_bits(const struct fill *fill, struct fill_key key, uint32_t argument,
                                 uint64_t index);

#endif
