/* Arithmetic on float64. */
#include <float.h>

#include "common/error.h"
#include "judge/emu/execute/division.h"
#include "judge/emu/execute/extremes.h"

static const struct division_limits limits = {768, -1075, 53, 1023, 0x1p128, DBL_MIN};

/* The binary fraction of 2 over pi, from its first bit. */
static const u64 two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};

/* The 53 bits of 2 over pi that matter to one step of reducing `angle`. */
static f64 segment_of_two_over_pi(f64 angle, u32 segment) {
    int exponent = biased_exponent(angle, &limits);
    int shift = (int)(segment & 31) * 53 + GREATER(exponent - 1077, 0);
    u64 bits = 0;
    for (size_t bit = (size_t)shift; bit < (size_t)shift + 53; bit++)
        bits =
            bits << 1 |
            (bit / 64 < COUNT_OF(two_over_pi) ? two_over_pi[bit / 64] >> (63 - bit % 64) & 1 : 0);
    return ldexp((f64)bits, -53 - shift + (exponent >= 1968 ? 128 : 0));
}

static f64 mantissa_of(f64 value) {
    int exponent;
    return frexp(value, &exponent);
}

/* The wider sum leaves the one rounding that matters until after the scaling. */
static f64 fused_and_unscaled(f64 a, f64 b, f64 c) {
    return (f64)(fmal(a, b, c) * division_unscale(c, &limits));
}

MAP(add, f64, f64, a + b)
MAP(multiply, f64, f64, (a * b))
MAP(fused, f64, f64, fma(a, b, c))
RARE(min_number, f64, f64, min_number_f64(a, b))
RARE(max_number, f64, f64, max_number_f64(a, b))
RARE(minimum, f64, f64, minimum_f64(a, b))
RARE(maximum, f64, f64, maximum_f64(a, b))
RARE(round_inward, f64, f64, trunc(a))
RARE(round_up, f64, f64, ceil(a))
RARE(round_to_even, f64, f64, rint(a))
RARE(round_down, f64, f64, floor(a))
RARE(fraction, f64, f64, a - floor(a) >= 1 ? 0x1.fffffffffffffp-1 : a - floor(a))
RARE(reciprocal, f64, f64, 1 / a)
RARE(reciprocal_root, f64, f64, 1 / sqrt(a))
RARE(square_root, f64, f64, sqrt(a))
RARE(take_mantissa, f64, f64, mantissa_of(a))
RARE(take_exponent, f64, u32, isfinite(a) && a != 0 ? ilogb(a) + 1 : 0)
RARE(load_exponent, f64, f64, ldexp(a, GET_i32(second)))
RARE(reduce_angle, f64, f64, segment_of_two_over_pi(a, GET_u32(second)))
RARE(finish_division, f64, f64, has_lane(extra, lane) ? fused_and_unscaled(a, b, c) : fma(a, b, c))
RARE(mend_quotient, f64, f64, division_fixup(a, b, c, &limits))

LANE_FUNCTION(scale_for_division) {
    u32 mask = 0;
    EACH_LANE {
        READ_SOURCES(f64);
        struct scaled result = division_scale(a, b, c, &limits);
        ADD_TO_MASK(result.quotient_is_scaled);
        PUT_f64(result.value);
    }
    return mask;
}

const struct opcode double_opcodes[] = {
    {VOP2(2), "v_add_f64", BINARY(F64), RUNS(add), COST_DOUBLE},
    {VOP2(6), "v_mul_f64", BINARY(F64), RUNS(multiply), COST_DOUBLE},
    {VOP2(13), "v_min_num_f64", BINARY(F64), RUNS(min_number), COST_DOUBLE},
    {VOP2(14), "v_max_num_f64", BINARY(F64), RUNS(max_number), COST_DOUBLE},
    {VOP3(833), "v_minimum_f64", BINARY(F64), RUNS(minimum), COST_DOUBLE},
    {VOP3(834), "v_maximum_f64", BINARY(F64), RUNS(maximum), COST_DOUBLE},
    {VOP3(532), "v_fma_f64", TERNARY(F64), RUNS(fused), COST_DOUBLE_FMA},
    {VOP1(23), "v_trunc_f64", UNARY(F64), RUNS(round_inward), COST_DOUBLE},
    {VOP1(24), "v_ceil_f64", UNARY(F64), RUNS(round_up), COST_DOUBLE},
    {VOP1(25), "v_rndne_f64", UNARY(F64), RUNS(round_to_even), COST_DOUBLE},
    {VOP1(26), "v_floor_f64", UNARY(F64), RUNS(round_down), COST_DOUBLE},
    {VOP1(62), "v_fract_f64", UNARY(F64), RUNS(fraction), COST_DOUBLE},
    {VOP1(47), "v_rcp_f64", UNARY(F64), RUNS(reciprocal), COST_DOUBLE},
    {VOP1(49), "v_rsq_f64", UNARY(F64), RUNS(reciprocal_root), COST_DOUBLE},
    {VOP1(52), "v_sqrt_f64", UNARY(F64), RUNS(square_root), COST_DOUBLE},
    {VOP1(60), "v_frexp_exp_i32_f64", {B32, F64}, RUNS(take_exponent), COST_DOUBLE},
    {VOP1(61), "v_frexp_mant_f64", UNARY(F64), RUNS(take_mantissa), COST_DOUBLE},
    {VOP3(811), "v_ldexp_f64", {F64, F64, B32}, RUNS(load_exponent), COST_DOUBLE},
    {VOP3(815), "v_trig_preop_f64", {F64, F64, B32}, RUNS(reduce_angle), COST_DOUBLE},
    {VOP3(765), "v_div_scale_f64", TERNARY(F64), RUNS(scale_for_division), COST_DOUBLE, MASK_OUT},
    {VOP3(568), "v_div_fmas_f64", TERNARY(F64), RUNS(finish_division), COST_DOUBLE_FMA, READS_VCC},
    {VOP3(552), "v_div_fixup_f64", TERNARY(F64), RUNS(mend_quotient), COST_DOUBLE},
    {0},
};
