/*
 * The lesser and the greater of two floating-point numbers, where -0 is below +0. "Number" ignores
 * a NaN, and the others pass it on.
 */
#ifndef JUDGE_EMU_EXECUTE_EXTREMES_H
#define JUDGE_EMU_EXECUTE_EXTREMES_H

#include "judge/emu/execute/lanes.h"

#define DEFINE_EXTREMES(type, bits_of, value_of)                                                   \
    INLINE type min_number_##type(type a, type b) {                                                \
        return a == b ? value_of(bits_of(a) | bits_of(b)) : a < b || b != b ? a : b;               \
    }                                                                                              \
    INLINE type max_number_##type(type a, type b) {                                                \
        return a == b ? value_of(bits_of(a) & bits_of(b)) : a > b || b != b ? a : b;               \
    }                                                                                              \
    INLINE type minimum_##type(type a, type b) {                                                   \
        return a != a || b != b ? a + b : min_number_##type(a, b);                                 \
    }                                                                                              \
    INLINE type maximum_##type(type a, type b) {                                                   \
        return a != a || b != b ? a + b : max_number_##type(a, b);                                 \
    }

DEFINE_EXTREMES(f32, bits_of_float, float_of)
DEFINE_EXTREMES(f64, bits_of_double, double_of)

#endif
