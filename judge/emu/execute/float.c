/* Arithmetic on float32 and on halves, which are widened for it: vector, packed and scalar. */
#include <float.h>

#include "judge/emu/execute/division.h"
#include "judge/emu/execute/extremes.h"
#include "judge/emu/isa/formats.h"

#define TWO_PI 6.283185307179586476925

static const struct division_limits limits = {96, -150, 23, 127, 0x1p64, FLT_MIN};

/* The special functions take and give no float32 denormals, whatever the mode. */
INLINE f32 flushed(f32 value) {
    return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

INLINE f32 power_of_two(i32 exponent) {
    return float_of((u32)(exponent + 127) << 23);
}

/* Taylor's series on [-1/2, 1/2], good to one place as the hardware is, and the same on any host.
 */
INLINE f32 two_to_the(f32 power) {
    f32 bounded = power > -127 ? LESSER(power, 128) : -127;
    i32 whole = (i32)(bounded + 128.5F) - 128;
    f32 rest = bounded - (f32)whole, sum = 1.52527338e-5F;
    sum = fmaf(sum, rest, 1.54035304e-4F);
    sum = fmaf(sum, rest, 1.33335581e-3F);
    sum = fmaf(sum, rest, 9.61812911e-3F);
    sum = fmaf(sum, rest, 5.55041087e-2F);
    sum = fmaf(sum, rest, 2.40226507e-1F);
    sum = fmaf(sum, rest, 6.93147181e-1F);
    sum = power < -126 ? 0 : fmaf(sum, rest, 1);
    return power != power ? power : sum * power_of_two(whole / 2) * power_of_two(whole - whole / 2);
}

/* The sine of a number of whole turns. */
static f32 sine_of_turns(f64 turns) {
    f64 rest = turns - nearbyint(turns);
    if (fabs(rest) > 0.25)
        rest = copysign(0.5, rest) - rest;
    return turns == 0 ? (f32)turns : (f32)sin(rest * TWO_PI);
}

/* The product of two halves is exact in float32. Rounding the sum to odd keeps what is needed to
   round it once more, to a half, as if that were the only rounding. */
INLINE f32 fma_for_half(f32 a, f32 b, f32 c) {
    f32 product = a * b, sum = product + c, part = sum - product;
    f32 error = (product - (sum - part)) + (c - part);
    u32 bits = bits_of_float(sum), overshoots = (bits ^ bits_of_float(error)) >> 31;
    return fabsf(error) > 0 ? float_of((bits - overshoots) | 1) : sum;
}

INLINE f32 scaled(f32 value, i32 exponent) {
    i32 bounded = LESSER(GREATER(exponent, -400), 400);
    return (f32)((f64)value * double_of((u64)(bounded + 1023) << 52));
}

INLINE f32 median(f32 a, f32 b, f32 c) {
    f32 low = min_number_f32(a, b), high = max_number_f32(a, b);
    if (a != a || b != b || c != c)
        return min_number_f32(low, c);
    return max_number_f32(low, min_number_f32(high, c));
}

static f32 mantissa_of(f32 value) {
    int exponent;
    return frexpf(value, &exponent);
}

static i32 exponent_of(f32 value) {
    return isfinite(value) && value != 0 ? ilogbf(value) + 1 : 0;
}

MAP(add, f32, f32, a + b)
MAP(subtract, f32, f32, a - b)
MAP(subtract_from, f32, f32, b - a)
MAP(multiply, f32, f32, (a * b))
MAP(fused, f32, f32, fmaf(a, b, c))
MAP(fused_half, f32, f32, fma_for_half(a, b, c))
RARE(multiply_zero_wins, f32, f32, a == 0 || b == 0 ? 0 : a * b)
RARE(fused_zero_wins, f32, f32, a == 0 || b == 0 ? c : fmaf(a, b, c))
MAP(min_number, f32, f32, min_number_f32(a, b))
MAP(max_number, f32, f32, max_number_f32(a, b))
MAP(min_number_3, f32, f32, min_number_f32(min_number_f32(a, b), c))
MAP(max_number_3, f32, f32, max_number_f32(max_number_f32(a, b), c))
RARE(min_max_number, f32, f32, max_number_f32(min_number_f32(a, b), c))
RARE(max_min_number, f32, f32, min_number_f32(max_number_f32(a, b), c))
RARE(median_number, f32, f32, median(a, b, c))
RARE(minimum, f32, f32, minimum_f32(a, b))
RARE(maximum, f32, f32, maximum_f32(a, b))
RARE(minimum_3, f32, f32, minimum_f32(minimum_f32(a, b), c))
RARE(maximum_3, f32, f32, maximum_f32(maximum_f32(a, b), c))
RARE(minimum_maximum, f32, f32, maximum_f32(minimum_f32(a, b), c))
RARE(maximum_minimum, f32, f32, minimum_f32(maximum_f32(a, b), c))
MAP(round_down, f32, f32, floorf(a))
MAP(round_up, f32, f32, ceilf(a))
MAP(round_inward, f32, f32, truncf(a))
MAP(round_to_even, f32, f32, rintf(a))
RARE(fraction, f32, f32, a - floorf(a) >= 1 ? 0x1.fffffep-1F : a - floorf(a))
RARE(fraction_half, f32, f32, a - floorf(a) > 0x1.ffcp-1F ? 0x1.ffcp-1F : a - floorf(a))
MAP(exponential, f32, f32, two_to_the(a))
RARE(logarithm, f32, f32, log2((f64)flushed(a)))
MAP(reciprocal, f32, f32, flushed(1 / flushed(a)))
MAP(square_root, f32, f32, sqrtf(flushed(a)))
MAP(reciprocal_root, f32, f32, 1 / sqrt((f64)flushed(a)))
RARE(sine, f32, f32, sine_of_turns(a))
RARE(cosine, f32, f32, sine_of_turns(0.25 - fabs((f64)a - nearbyintf(a))))
MAP(load_exponent, f32, f32, scaled(a, GET_i32(second)))
RARE(take_mantissa, f32, f32, mantissa_of(a))
RARE(take_exponent, f32, u32, exponent_of(a))

/* Far from the ends of the range, nothing in a division needs scaling or mending. */
INLINE bool is_moderate(const union row *row, const union row *other) {
    u32 extreme = 0;
    EACH_LANE {
        extreme |=
            ((row->u[lane] >> 23 & 0xff) - 80 > 94) | ((other->u[lane] >> 23 & 0xff) - 80 > 94);
    }
    return !extreme;
}

HOT LANE_FUNCTION(scale_for_division) {
    u32 mask = 0;
    if (is_moderate(second, third)) {
        memmove(out, first, sizeof *out);
        return 0;
    }
    for (int lane = 0; lane < LANES; lane++) {
        READ_SOURCES(f32);
        struct scaled result = division_scale(a, b, c, &limits);
        ADD_TO_MASK(result.quotient_is_scaled);
        PUT_f32(result.value);
    }
    return mask;
}

LANE_FUNCTION(finish_division) {
    if (!extra)
        return fused(out, first, second, third, 0);
    EACH_LANE {
        READ_SOURCES(f32);
        PUT_f32(has_lane(extra, lane) ? ((f64)a * b + c) * division_unscale(c, &limits)
                                      : fmaf(a, b, c));
    }
    return 0;
}

HOT LANE_FUNCTION(mend_quotient) {
    if (is_moderate(second, third)) {
        EACH_LANE {
            READ_SOURCES(u32);
            PUT_u32((a & 0x7fffffff) | ((b ^ c) & 0x80000000));
        }
        return 0;
    }
    for (int lane = 0; lane < LANES; lane++)
        PUT_f32(division_fixup(GET_f32(first), GET_f32(second), GET_f32(third), &limits));
    return 0;
}

HOT LANE_FUNCTION(dot_halves) {
    union row parts[4];
    for (unsigned i = 0; i < 4; i++)
        row_from_halves(&parts[i], i % 2 ? second : first, i / 2 * 16);
    EACH_LANE {
        PUT_f32(fmaf(parts[2].f[lane], parts[3].f[lane],
                     fmaf(parts[0].f[lane], parts[1].f[lane], GET_f32(third))));
    }
    return 0;
}

MAP(dot_bfloats, u32, f32,
    fmaf(bfloat_to_float(a >> 16), bfloat_to_float(b >> 16),
         fmaf(bfloat_to_float(a), bfloat_to_float(b), float_of(c))))

static f32 dot_float8(u32 a, enum float8_format of_a, u32 b, enum float8_format of_b, f32 sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += float8_to_float((uint8_t)(a >> shift), of_a) *
               float8_to_float((uint8_t)(b >> shift), of_b);
    return sum;
}

RARE(dot_fp8_bf8, u32, f32, dot_float8(a, FLOAT8_E4M3, b, FLOAT8_E5M2, float_of(c)))
RARE(dot_bf8_fp8, u32, f32, dot_float8(a, FLOAT8_E5M2, b, FLOAT8_E4M3, float_of(c)))
RARE(dot_fp8_fp8, u32, f32, dot_float8(a, FLOAT8_E4M3, b, FLOAT8_E4M3, float_of(c)))
RARE(dot_bf8_bf8, u32, f32, dot_float8(a, FLOAT8_E5M2, b, FLOAT8_E5M2, float_of(c)))

/* An opcode on float32 and its twin on halves. */
#define TWINS(FORMAT, single, half, name, SHAPE, function, cost)                                   \
    {FORMAT(single), name "_f32", SHAPE(F32), RUNS(function), cost}, {                             \
        FORMAT(half), name "_f16", SHAPE(F16), RUNS(function), cost                                \
    }

/* A special function also has forms that take and give a scalar register. */
#define SPECIAL(single, half, scalar, name, function)                                              \
    TWINS(VOP1, single, half, "v_" name, UNARY, function, COST_SPECIAL), {VOP3(scalar),            \
                                                                          "v_s_" name "_f32",      \
                                                                          UNARY(F32),              \
                                                                          RUNS(function),          \
                                                                          COST_SPECIAL,            \
                                                                          SCALAR_RESULT},          \
    {                                                                                              \
        VOP3((scalar) + 1), "v_s_" name "_f16", UNARY(F16), RUNS(function), COST_SPECIAL,          \
            SCALAR_RESULT                                                                          \
    }

const struct opcode float_opcodes[] = {
    TWINS(VOP2, 3, 50, "v_add", BINARY, add, COST_FLOAT),
    TWINS(VOP2, 4, 51, "v_sub", BINARY, subtract, COST_FLOAT),
    TWINS(VOP2, 5, 52, "v_subrev", BINARY, subtract_from, COST_FLOAT),
    TWINS(VOP2, 8, 53, "v_mul", BINARY, multiply, COST_FLOAT),
    TWINS(VOP2, 21, 48, "v_min_num", BINARY, min_number, COST_FLOAT),
    TWINS(VOP2, 22, 49, "v_max_num", BINARY, max_number, COST_FLOAT),
    TWINS(VOP3, 869, 871, "v_minimum", BINARY, minimum, COST_FLOAT),
    TWINS(VOP3, 870, 872, "v_maximum", BINARY, maximum, COST_FLOAT),
    TWINS(VOP3, 553, 555, "v_min3_num", TERNARY, min_number_3, COST_FMA),
    TWINS(VOP3, 554, 556, "v_max3_num", TERNARY, max_number_3, COST_FMA),
    TWINS(VOP3, 557, 559, "v_minimum3", TERNARY, minimum_3, COST_FMA),
    TWINS(VOP3, 558, 560, "v_maximum3", TERNARY, maximum_3, COST_FMA),
    TWINS(VOP3, 561, 562, "v_med3_num", TERNARY, median_number, COST_FMA),
    TWINS(VOP3, 616, 618, "v_minmax_num", TERNARY, min_max_number, COST_FMA),
    TWINS(VOP3, 617, 619, "v_maxmin_num", TERNARY, max_min_number, COST_FMA),
    TWINS(VOP3, 620, 622, "v_minimummaximum", TERNARY, minimum_maximum, COST_FMA),
    TWINS(VOP3, 621, 623, "v_maximumminimum", TERNARY, maximum_minimum, COST_FMA),
    TWINS(VOP3, 551, 596, "v_div_fixup", TERNARY, mend_quotient, COST_SIMPLE),
    TWINS(VOP1, 33, 93, "v_trunc", UNARY, round_inward, COST_SIMPLE),
    TWINS(VOP1, 34, 92, "v_ceil", UNARY, round_up, COST_SIMPLE),
    TWINS(VOP1, 35, 94, "v_rndne", UNARY, round_to_even, COST_SIMPLE),
    TWINS(VOP1, 36, 91, "v_floor", UNARY, round_down, COST_SIMPLE),
    TWINS(VOP1, 64, 89, "v_frexp_mant", UNARY, take_mantissa, COST_SIMPLE),
    TWINS(VOP1, 53, 96, "v_sin", UNARY, sine, COST_SPECIAL),
    TWINS(VOP1, 54, 97, "v_cos", UNARY, cosine, COST_SPECIAL),
    SPECIAL(37, 88, 640, "exp", exponential),
    SPECIAL(39, 87, 642, "log", logarithm),
    SPECIAL(42, 84, 644, "rcp", reciprocal),
    SPECIAL(46, 86, 646, "rsq", reciprocal_root),
    SPECIAL(51, 85, 648, "sqrt", square_root),
    {VOP1(43), "v_rcp_iflag_f32", UNARY(F32), RUNS(reciprocal), COST_SLOW},
    {VOP1(32), "v_fract_f32", UNARY(F32), RUNS(fraction)},
    {VOP1(95), "v_fract_f16", UNARY(F16), RUNS(fraction_half)},
    {VOP1(63), "v_frexp_exp_i32_f32", {B32, F32}, RUNS(take_exponent)},
    {VOP1(90), "v_frexp_exp_i16_f16", {I16, F16}, RUNS(take_exponent)},
    {VOP3(796), "v_ldexp_f32", {F32, F32, B32}, RUNS(load_exponent)},
    {VOP2(59), "v_ldexp_f16", {F16, F16, I16}, RUNS(load_exponent)},
    {VOP2(7), "v_mul_dx9_zero_f32", BINARY(F32), RUNS(multiply_zero_wins), COST_FLOAT},
    {VOP3(521), "v_fma_dx9_zero_f32", TERNARY(F32), RUNS(fused_zero_wins), COST_FMA},
    {VOP3(531), "v_fma_f32", TERNARY(F32), RUNS(fused), COST_FMA},
    {VOP2(43), "v_fmac_f32", TERNARY(F32), RUNS(fused), COST_FMA, ACCUMULATES},
    {VOP2(44), "v_fmamk_f32", TERNARY(F32), RUNS(fused), COST_FMA, LITERAL_TIMES},
    {VOP2(45), "v_fmaak_f32", TERNARY(F32), RUNS(fused), COST_FMA, LITERAL_PLUS},
    {VOP3(584), "v_fma_f16", TERNARY(F16), RUNS(fused_half), COST_FMA},
    {VOP2(54), "v_fmac_f16", TERNARY(F16), RUNS(fused_half), COST_FMA, ACCUMULATES},
    {VOP2(55), "v_fmamk_f16", TERNARY(F16), RUNS(fused_half), COST_FMA, LITERAL_TIMES},
    {VOP2(56), "v_fmaak_f16", TERNARY(F16), RUNS(fused_half), COST_FMA, LITERAL_PLUS},
    {VOP3(764), "v_div_scale_f32", TERNARY(F32), RUNS(scale_for_division), .flags = MASK_OUT},
    {VOP3(567), "v_div_fmas_f32", TERNARY(F32), RUNS(finish_division), COST_FMA, READS_VCC},

    {VOP2(60), "v_pk_fmac_f16", TERNARY(F16), RUNS(fused_half), COST_PACKED_FMA,
     PACKED | ACCUMULATES},
    {VOP3P(14), "v_pk_fma_f16", TERNARY(F16), RUNS(fused_half), COST_PACKED_FMA, PACKED},
    {VOP3P(15), "v_pk_add_f16", BINARY(F16), RUNS(add), COST_FMA, PACKED},
    {VOP3P(16), "v_pk_mul_f16", BINARY(F16), RUNS(multiply), COST_FMA, PACKED},
    {VOP3P(27), "v_pk_min_num_f16", BINARY(F16), RUNS(min_number), COST_FMA, PACKED},
    {VOP3P(28), "v_pk_max_num_f16", BINARY(F16), RUNS(max_number), COST_FMA, PACKED},
    {VOP3P(29), "v_pk_minimum_f16", BINARY(F16), RUNS(minimum), COST_FMA, PACKED},
    {VOP3P(30), "v_pk_maximum_f16", BINARY(F16), RUNS(maximum), COST_FMA, PACKED},
    {VOP3P(32), "v_fma_mix_f32", TERNARY(F32), RUNS(fused), COST_FMA, MIXED},
    {VOP3P(33), "v_fma_mixlo_f16", TERNARY(F16), RUNS(fused), COST_FMA, MIXED},
    {VOP3P(34), "v_fma_mixhi_f16", TERNARY(F16), RUNS(fused), COST_FMA, MIXED | HIGH_RESULT},

    {VOP3P(19), "v_dot2_f32_f16", {F32, V2F16, V2F16, F32}, RUNS(dot_halves), COST_PACKED_FMA},
    {VOP3P(26), "v_dot2_f32_bf16", {F32, V2BF16, V2BF16, F32}, RUNS(dot_bfloats), COST_PACKED_FMA},
    {VOP3(614), "v_dot2_f16_f16", {F16, V2F16, V2F16, F16}, RUNS(dot_halves), COST_PACKED_FMA},
    {VOP3(615),
     "v_dot2_bf16_bf16",
     {BF16, V2BF16, V2BF16, BF16},
     RUNS(dot_bfloats),
     COST_PACKED_FMA},
    {VOPD(12),
     "v_dot2acc_f32_f16",
     {F32, V2F16, V2F16, F32},
     RUNS(dot_halves),
     COST_PACKED_FMA,
     ACCUMULATES},
    {VOPD(13),
     "v_dot2acc_f32_bf16",
     {F32, V2BF16, V2BF16, F32},
     RUNS(dot_bfloats),
     COST_PACKED_FMA,
     ACCUMULATES},
    {VOP3P(36), "v_dot4_f32_fp8_bf8", {F32, B32, B32, F32}, RUNS(dot_fp8_bf8), COST_DOT4},
    {VOP3P(37), "v_dot4_f32_bf8_fp8", {F32, B32, B32, F32}, RUNS(dot_bf8_fp8), COST_DOT4},
    {VOP3P(38), "v_dot4_f32_fp8_fp8", {F32, B32, B32, F32}, RUNS(dot_fp8_fp8), COST_DOT4},
    {VOP3P(39), "v_dot4_f32_bf8_bf8", {F32, B32, B32, F32}, RUNS(dot_bf8_bf8), COST_DOT4},

    TWINS(SOP2, 64, 73, "s_add", BINARY, add, COST_SCALAR),
    TWINS(SOP2, 65, 74, "s_sub", BINARY, subtract, COST_SCALAR),
    TWINS(SOP2, 66, 75, "s_min_num", BINARY, min_number, COST_SCALAR),
    TWINS(SOP2, 67, 76, "s_max_num", BINARY, max_number, COST_SCALAR),
    TWINS(SOP2, 68, 77, "s_mul", BINARY, multiply, COST_SCALAR),
    TWINS(SOP2, 79, 81, "s_minimum", BINARY, minimum, COST_SCALAR),
    TWINS(SOP2, 80, 82, "s_maximum", BINARY, maximum, COST_SCALAR),
    TWINS(SOP1, 96, 107, "s_ceil", UNARY, round_up, COST_SCALAR),
    TWINS(SOP1, 97, 108, "s_floor", UNARY, round_down, COST_SCALAR),
    TWINS(SOP1, 98, 109, "s_trunc", UNARY, round_inward, COST_SCALAR),
    TWINS(SOP1, 99, 110, "s_rndne", UNARY, round_to_even, COST_SCALAR),
    {SOP2(69), "s_fmaak_f32", TERNARY(F32), RUNS(fused), COST_SCALAR, LITERAL_PLUS},
    {SOP2(70), "s_fmamk_f32", TERNARY(F32), RUNS(fused), COST_SCALAR, LITERAL_TIMES},
    {SOP2(71), "s_fmac_f32", TERNARY(F32), RUNS(fused), COST_SCALAR, ACCUMULATES},
    {SOP2(78), "s_fmac_f16", TERNARY(F16), RUNS(fused_half), COST_SCALAR, ACCUMULATES},
    {0},
};
