/*
 * Inputs as a counter-based function of (key, argument, index), bit-identical on the CPU and on
 * every device. This header stands alone, and is compiled as C, as HIP and as CUDA.
 *
 * An element is an integer drawn from a grid. A float or a half is that integer times a power of
 * two, which is exact and never subnormal, so no rounding, contraction or flush can change it.
 * Everything is 32 bits wide and free of branches, so that CPU loops over it vectorise.
 */
#ifndef COMMON_PROBLEM_FILL_H
#define COMMON_PROBLEM_FILL_H

#include <stdint.h>

#if defined(__HIP__) || defined(__CUDACC__)
#define FILL_FUNCTION static __device__ inline
#else
#define FILL_FUNCTION static inline __attribute__((always_inline))
#endif

enum element_type {
    TYPE_FLOAT,
    TYPE_HALF,
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_BYTE
};

enum fill_pattern {
    PATTERN_RANDOM,
    PATTERN_SKEWED, /* random, with half of the draws in the lowest sixteenth of the grid */
    PATTERN_ASCENDING,
    PATTERN_DESCENDING,
    PATTERN_SHUFFLED, /* evenly spaced, in an order that depends on the key: the total is fixed */
};

/* The secret of one run. */
struct fill_key {
    uint64_t words[2];
};

/* The integers from `first` to `first + width`, modulo 2^32. Floats are these times `step`. */
struct fill_grid {
    uint32_t first, width;
    float step;
};

/* How one buffer is filled. Plain data with no pointers: it is passed to kernels by value. */
struct fill {
    uint32_t type;    /* enum element_type */
    uint32_t pattern; /* enum fill_pattern */
    uint64_t count;   /* below 2^32 */
    struct fill_grid values, spikes;
    uint32_t zero_chance;     /* out of 2^32 */
    uint32_t spike_chance;    /* out of 2^32; unless it is 0, both ends are spikes too */
    uint32_t spacing, stride; /* ordered patterns: 2^32 / count, and the move between elements */
    uint32_t distinct_mask;   /* these bits come from the index, so near neighbours never tie */
};

FILL_FUNCTION uint32_t element_size(uint32_t type) {
    return type == TYPE_BYTE ? 1 : type == TYPE_HALF ? 2 : 4;
}

FILL_FUNCTION uint32_t fill_round(uint32_t state, uint64_t key_part, uint32_t multiplier) {
    state = (state + (uint32_t)key_part) * multiplier;
    return state ^ (state >> 15);
}

/*
 * Four rounds, each behind its own 32 bits of the key. This is no cipher, but a kernel that wanted
 * to predict unread inputs would have to recover all 128 bits inside one timed run.
 */
FILL_FUNCTION uint32_t fill_hash(struct fill_key key, uint32_t stream, uint32_t counter) {
    uint32_t state = fill_round(counter, key.words[0], 0x9e3779b1u);
    state = fill_round(state ^ (stream * 0x632be5abu), key.words[0] >> 32, 0x85ebca6bu);
    state = fill_round(state ^ (stream * 0x7f4a7c15u), key.words[1], 0xc2b2ae35u);
    return fill_round(state, key.words[1] >> 32, 0x27d4eb2fu);
}

/* Maps a fraction of 2^32 onto 0 to `width`. */
FILL_FUNCTION uint32_t fill_scale(uint32_t fraction, uint32_t width) {
    return (uint32_t)(((uint64_t)fraction * width + fraction) >> 32);
}

/* A choice that compilers cannot turn into a branch. */
FILL_FUNCTION uint32_t fill_select(uint32_t condition, uint32_t chosen, uint32_t other) {
    return other ^ ((chosen ^ other) & (0u - condition));
}

/* Where on its grid an element lies, as a fraction of 2^32. */
FILL_FUNCTION uint32_t fill_fraction(const struct fill *fill, struct fill_key key, uint32_t random,
                                     uint32_t index) {
    uint32_t pattern = fill->pattern;
    uint32_t square = ((random >> 16) * (random >> 16)) >> 16;
    uint32_t drawn = fill_select(pattern == PATTERN_SKEWED, square * square, random);
    uint32_t turn = fill_scale((uint32_t)key.words[1], (uint32_t)fill->count - 1) * fill->spacing;
    uint32_t start = fill_select(pattern == PATTERN_SHUFFLED, turn, 0) |
                     fill_select(pattern == PATTERN_DESCENDING, ~0u, 0);
    return fill_select(pattern >= PATTERN_ASCENDING, start + index * fill->stride, drawn);
}

union fill_word {
    float real;
    uint32_t bits;
};

/* The element as an integer, or for TYPE_FLOAT and TYPE_HALF as the bits of a float. */
FILL_FUNCTION uint32_t fill_wide_bits(const struct fill *fill, struct fill_key key,
                                      uint32_t argument, uint32_t index) {
    uint32_t random = fill_hash(key, argument, index);
    uint32_t chance = fill_round(random, key.words[0] >> 16, 0x2c1b3c6du);
    /* Taking 1 from index 0 wraps round, so one comparison finds both ends. */
    uint32_t at_end = index - 1 >= (uint32_t)fill->count - 2 + (fill->count == 1);
    uint32_t spike = fill_select(at_end, 0, ~chance) < fill->spike_chance;
    uint32_t kept = fill_select(spike, ~0u, chance) >= fill->zero_chance;

    uint32_t fraction = fill_select(spike, random, fill_fraction(fill, key, random, index));
    uint32_t width = fill_select(spike, fill->spikes.width, fill->values.width);
    uint32_t level =
        fill_select(spike, fill->spikes.first, fill->values.first) + fill_scale(fraction, width);
    level = fill_select(kept, level ^ ((level ^ index) & fill->distinct_mask), 0);

    union fill_word spike_step = {fill->spikes.step}, step = {fill->values.step}, element;
    step.bits = fill_select(spike, spike_step.bits, step.bits);
    element.real = (float)(int32_t)level * step.real;
    return fill_select(fill->type <= TYPE_HALF, element.bits, level);
}

/* For a float that is zero or exactly a normal half. */
FILL_FUNCTION uint32_t fill_narrow_to_half(uint32_t bits) {
    uint32_t magnitude = bits & 0x7fffffffu;
    return ((bits >> 16) & 0x8000u) | (magnitude ? (magnitude >> 13) - (112u << 10) : 0);
}

/* The bits of one element, in the low end of the result. */
FILL_FUNCTION uint32_t fill_bits(const struct fill *fill, struct fill_key key, uint32_t argument,
                                 uint64_t index) {
    uint32_t bits = fill_wide_bits(fill, key, argument, (uint32_t)index);
    return fill->type == TYPE_HALF ? fill_narrow_to_half(bits) : bits;
}

#endif
