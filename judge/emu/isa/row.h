/* A row is one vector register: 32 bits for each of a wave's lanes. */
#ifndef JUDGE_EMU_ISA_ROW_H
#define JUDGE_EMU_ISA_ROW_H

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define LANES 32
#define ALL_LANES UINT32_MAX

union row {
    alignas(32) uint32_t u[LANES];
    int32_t i[LANES];
    float f[LANES];
};

/*
 * A HOT function is built twice, for any x86-64 and for AVX2 with FMA, and the loader picks one.
 * What it calls in a loop over lanes must be INLINE, or that part stays plain. Sanitised builds
 * keep the plain version alone, so the tests run both.
 */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12 &&                                \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define HOT __attribute__((target_clones("arch=x86-64-v3", "default")))
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#define INLINE static inline __attribute__((always_inline))
#else
#define HOT
#define LANES_ARE_INDEPENDENT
#define INLINE static inline
#endif

/* The body may write only its own lane, and read only that lane of a row that it writes. */
#define EACH_LANE LANES_ARE_INDEPENDENT for (int lane = 0; lane < LANES; lane++)

/* Visits the lanes of a mask, lowest first. */
#define EACH_LANE_IN(mask)                                                                         \
    for (uint32_t rest = (mask), lane; rest && (lane = (uint32_t)__builtin_ctz(rest), true);       \
         rest &= rest - 1)

/* Loops read these from memory, because a shift by the lane does not vectorise everywhere. */
extern const union row lane_bits, lane_numbers;

INLINE bool has_lane(uint32_t mask, int lane) {
    return (mask & lane_bits.u[lane]) != 0;
}

INLINE void row_fill(union row *row, uint32_t value) {
    EACH_LANE {
        row->u[lane] = value;
    }
}

INLINE void row_merge(union row *target, const union row *source, uint32_t mask) {
    EACH_LANE {
        uint32_t taken = -(uint32_t)has_lane(mask, lane);
        target->u[lane] = (source->u[lane] & taken) | (target->u[lane] & ~taken);
    }
}

INLINE uint32_t row_lanes_equal(const union row *row, uint32_t value) {
    uint32_t mask = 0;
    EACH_LANE {
        mask |= -(uint32_t)(row->u[lane] == value) & lane_bits.u[lane];
    }
    return mask;
}

INLINE float float_of(uint32_t bits) {
    return (union {
               uint32_t bits;
               float value;
           }){.bits = bits}
        .value;
}

INLINE uint32_t bits_of_float(float value) {
    return (union {
               uint32_t bits;
               float value;
           }){.value = value}
        .bits;
}

INLINE double double_of(uint64_t bits) {
    return (union {
               uint64_t bits;
               double value;
           }){.bits = bits}
        .value;
}

INLINE uint64_t bits_of_double(double value) {
    return (union {
               uint64_t bits;
               double value;
           }){.value = value}
        .bits;
}

/* `width` is from 1 to 64. */
INLINE int64_t sign_extend(uint64_t value, unsigned width) {
    return (int64_t)(value << (64 - width)) >> (64 - width);
}

#endif
