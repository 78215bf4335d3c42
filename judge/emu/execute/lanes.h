/*
 * How a vector opcode's meaning is written: as an expression in `a`, `b` and `c`, the values of
 * its sources in one lane. The compiler turns the loop round it into the host's vector code.
 */
#ifndef JUDGE_EMU_EXECUTE_LANES_H
#define JUDGE_EMU_EXECUTE_LANES_H

#include <math.h>

#include "judge/emu/isa/opcode.h"

typedef uint32_t u32;
typedef int32_t i32;
typedef float f32;
typedef uint64_t u64;
typedef int64_t i64;
typedef double f64;

#define GET_u32(row) ((row)->u[lane])
#define GET_i32(row) ((row)->i[lane])
#define GET_f32(row) ((row)->f[lane])
#define GET_u64(row) ((u64)(row)[1].u[lane] << 32 | (row)[0].u[lane])
#define GET_i64(row) ((i64)GET_u64(row))
#define GET_f64(row) double_of(GET_u64(row))

#define PUT_u32(value) (out->u[lane] = (u32)(value))
#define PUT_f32(value) (out->f[lane] = (f32)(value))
#define PUT_u64(value) put_pair(out, lane, (u64)(value))
#define PUT_f64(value) put_pair(out, lane, bits_of_double(value))

INLINE void put_pair(union row *out, int lane, u64 value) {
    out[0].u[lane] = (u32)value;
    out[1].u[lane] = (u32)(value >> 32);
}

#define MAYBE_UNUSED __attribute__((unused))

#define LANE_FUNCTION(name)                                                                        \
    static u32 name(MAYBE_UNUSED union row *out, MAYBE_UNUSED const union row *first,              \
                    MAYBE_UNUSED const union row *second, MAYBE_UNUSED const union row *third,     \
                    MAYBE_UNUSED u32 extra)

#define READ_SOURCES(type)                                                                         \
    MAYBE_UNUSED const type a = GET_##type(first), b = GET_##type(second), c = GET_##type(third)

/* For an opcode that is rare, or that calls the C library in each lane. */
#define RARE(name, from, to, expression)                                                           \
    LANE_FUNCTION(name) {                                                                          \
        EACH_LANE {                                                                                \
            READ_SOURCES(from);                                                                    \
            PUT_##to(expression);                                                                  \
        }                                                                                          \
        return 0;                                                                                  \
    }

#define MAP(name, from, to, expression) HOT RARE(name, from, to, expression)

#define ADD_TO_MASK(condition) (mask |= -(u32)(condition) & lane_bits.u[lane])

/* A result and a bit for each lane. */
#define MAP_WITH_MASK(name, from, to, expression, condition)                                       \
    HOT LANE_FUNCTION(name) {                                                                      \
        u32 mask = 0;                                                                              \
        EACH_LANE {                                                                                \
            READ_SOURCES(from);                                                                    \
            ADD_TO_MASK(condition);                                                                \
            PUT_##to(expression);                                                                  \
        }                                                                                          \
        return mask;                                                                               \
    }

#define TEST(name, from, condition)                                                                \
    HOT LANE_FUNCTION(name) {                                                                      \
        u32 mask = 0;                                                                              \
        EACH_LANE {                                                                                \
            READ_SOURCES(from);                                                                    \
            ADD_TO_MASK(condition);                                                                \
        }                                                                                          \
        return mask;                                                                               \
    }

/* For the tables. */
#define UNARY(type) {type, type}
#define BINARY(type) {type, type, type}
#define TERNARY(type) {type, type, type, type}
#define RUNS(function) .lanes = (function)

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

INLINE i64 limited(i64 value, i64 least, i64 most) {
    return value < least ? least : value > most ? most : value;
}

INLINE u32 leading_zeros(u64 value, unsigned width) {
    return value ? (u32)__builtin_clzll(value) - (64 - width) : UINT32_MAX;
}

INLINE u32 trailing_zeros(u64 value) {
    return value ? (u32)__builtin_ctzll(value) : UINT32_MAX;
}

INLINE u32 reversed_bits(u32 value) {
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

#endif
