/* Conversions between number formats. Those to integers saturate, and give 0 for a NaN. */
#include "judge/emu/execute/lanes.h"
#include "judge/emu/isa/formats.h"

INLINE i32 to_signed(f32 value) {
    f32 bounded = value > -0x1p31F ? LESSER(value, 0x1.fffffep30F) : -0x1p31F;
    return value != value ? 0 : value >= 0x1p31F ? INT32_MAX : (i32)bounded;
}

INLINE i64 to_integer(f64 value, f64 least, f64 most) {
    return value != value ? 0 : (i64)(value < least ? least : value > most ? most : value);
}

INLINE u32 to_unsigned(f32 value) {
    f32 bounded = value > 0 ? LESSER(value, 0x1.fffffep31F) : 0;
    bool large = bounded >= 0x1p31F;
    u32 low = (u32)(i32)(large ? bounded - 0x1p31F : bounded);
    return value >= 0x1p32F ? UINT32_MAX : low | (u32)large << 31;
}

INLINE u32 pair(i64 low, i64 high) {
    return ((u32)low & 0xffff) | (u32)high << 16;
}

static i64 to_normal_signed(f32 value) {
    return to_integer(nearbyint(value * 32767.0), -32767, 32767);
}

static i64 to_normal_unsigned(f32 value) {
    return to_integer(nearbyint(value * 65535.0), 0, 65535);
}

static u32 with_byte(u32 word, u32 place, u32 byte) {
    return (word & ~(0xffU << 8 * (place & 3))) | byte << 8 * (place & 3);
}

/* The two selection bits count in the reverse order. */
static f32 from_chosen_float8(u32 word, u32 select, enum float8_format format) {
    return float8_to_float((uint8_t)(word >> 8 * ((select & 1) << 1 | (select >> 1 & 1))), format);
}

static u64 from_float8_pair(u32 bytes, enum float8_format format) {
    return bits_of_float(float8_to_float((uint8_t)bytes, format)) |
           (u64)bits_of_float(float8_to_float((uint8_t)(bytes >> 8), format)) << 32;
}

static u32 to_float8_pair(f32 low, f32 high, enum float8_format format) {
    return float8_from_float(low, format) | (u32)float8_from_float(high, format) << 8;
}

/* Adds random bits below the last place that is kept, and drops all that lies below it. */
static u32 to_float8_at_random(u32 bits, u32 random, enum float8_format format) {
    u32 dropped = (1U << (23 - format)) - 1;
    if (isfinite(float_of(bits)))
        bits = (bits + (random >> (9 + format))) & ~dropped;
    return float8_from_float(float_of(bits), format);
}

MAP(float_from_signed, i32, f32, a)
MAP(float_from_unsigned, u32, f32, a)
MAP(signed_from_float, f32, u32, to_signed(a))
MAP(unsigned_from_float, f32, u32, to_unsigned(a))
RARE(nearest_from_float, f32, u32, to_integer(floor(a + 0.5), INT32_MIN, INT32_MAX))
RARE(floor_from_float, f32, u32, to_signed(floorf(a)))
RARE(sixteenths, u32, f32, (f32)sign_extend(a, 4) / 16)
MAP(float_from_byte_0, i32, f32, a & 0xff)
MAP(float_from_byte_1, i32, f32, a >> 8 & 0xff)
MAP(float_from_byte_2, i32, f32, a >> 16 & 0xff)
MAP(float_from_byte_3, i32, f32, a >> 24 & 0xff)
RARE(float_from_high_half, u32, f32, half_to_float((uint16_t)(a >> 16)))
MAP(float_from_double, f64, f32, a)
MAP(double_from_float, f32, f64, a)
RARE(double_from_signed, i32, f64, a)
RARE(double_from_unsigned, u32, f64, a)
RARE(signed_from_double, f64, u32, to_integer(a, INT32_MIN, INT32_MAX))
RARE(unsigned_from_double, f64, u32, to_integer(a, 0, UINT32_MAX))
RARE(normal_signed, f32, u32, to_normal_signed(a))
RARE(normal_unsigned, f32, u32, to_normal_unsigned(a))
RARE(pack_normal_signed, f32, u32, pair(to_normal_signed(a), to_normal_signed(b)))
RARE(pack_normal_unsigned, f32, u32, pair(to_normal_unsigned(a), to_normal_unsigned(b)))
RARE(pack_signed_from_float, f32, u32,
     pair(to_integer(a, INT16_MIN, INT16_MAX), to_integer(b, INT16_MIN, INT16_MAX)))
RARE(pack_unsigned_from_float, f32, u32,
     pair(to_integer(a, 0, UINT16_MAX), to_integer(b, 0, UINT16_MAX)))
RARE(pack_signed, i32, u32,
     pair(limited(a, INT16_MIN, INT16_MAX), limited(b, INT16_MIN, INT16_MAX)))
RARE(pack_unsigned, u32, u32, pair(LESSER(a, UINT16_MAX), LESSER(b, UINT16_MAX)))
RARE(pack_bytes, u32, u32,
     limited(sign_extend(a, 16), 0, 255) | limited(sign_extend(a >> 16, 16), 0, 255) << 8)
MAP(pack_halves, u32, u32, a | b << 16)
RARE(pack_halves_toward_zero, f32, u32,
     pair(half_from_float_toward_zero(a), half_from_float_toward_zero(b)))
RARE(insert_byte, u32, u32, with_byte(c, b, (u32)to_integer(nearbyintf(float_of(a)), 0, 255)))
RARE(float_from_fp8, u32, f32, from_chosen_float8(a, extra, FLOAT8_E4M3))
RARE(float_from_bf8, u32, f32, from_chosen_float8(a, extra, FLOAT8_E5M2))
RARE(floats_from_fp8, u32, u64, from_float8_pair(a, FLOAT8_E4M3))
RARE(floats_from_bf8, u32, u64, from_float8_pair(a, FLOAT8_E5M2))
RARE(pack_fp8, f32, u32, to_float8_pair(a, b, FLOAT8_E4M3))
RARE(pack_bf8, f32, u32, to_float8_pair(a, b, FLOAT8_E5M2))
RARE(fp8_at_random, u32, u32, with_byte(c, extra >> 2, to_float8_at_random(a, b, FLOAT8_E4M3)))
RARE(bf8_at_random, u32, u32, with_byte(c, extra >> 2, to_float8_at_random(a, b, FLOAT8_E5M2)))

const struct opcode convert_opcodes[] = {
    {VOP1(3), "v_cvt_i32_f64", {B32, F64}, RUNS(signed_from_double), COST_DOUBLE},
    {VOP1(4), "v_cvt_f64_i32", {F64, B32}, RUNS(double_from_signed), COST_DOUBLE},
    {VOP1(15), "v_cvt_f32_f64", {F32, F64}, RUNS(float_from_double), COST_DOUBLE},
    {VOP1(16), "v_cvt_f64_f32", {F64, F32}, RUNS(double_from_float), COST_DOUBLE},
    {VOP1(21), "v_cvt_u32_f64", {B32, F64}, RUNS(unsigned_from_double), COST_DOUBLE},
    {VOP1(22), "v_cvt_f64_u32", {F64, B32}, RUNS(double_from_unsigned), COST_DOUBLE},
    {VOP1(5), "v_cvt_f32_i32", {F32, B32}, RUNS(float_from_signed)},
    {VOP1(6), "v_cvt_f32_u32", {F32, B32}, RUNS(float_from_unsigned)},
    {VOP1(7), "v_cvt_u32_f32", {B32, F32}, RUNS(unsigned_from_float)},
    {VOP1(8), "v_cvt_i32_f32", {B32, F32}, RUNS(signed_from_float)},
    {VOP1(12), "v_cvt_nearest_i32_f32", {B32, F32}, RUNS(nearest_from_float)},
    {VOP1(13), "v_cvt_floor_i32_f32", {B32, F32}, RUNS(floor_from_float)},
    {VOP1(14), "v_cvt_off_f32_i4", {F32, B32}, RUNS(sixteenths)},
    {VOP1(17), "v_cvt_f32_ubyte0", {F32, B32}, RUNS(float_from_byte_0)},
    {VOP1(18), "v_cvt_f32_ubyte1", {F32, B32}, RUNS(float_from_byte_1)},
    {VOP1(19), "v_cvt_f32_ubyte2", {F32, B32}, RUNS(float_from_byte_2)},
    {VOP1(20), "v_cvt_f32_ubyte3", {F32, B32}, RUNS(float_from_byte_3)},
    {VOP1(80), "v_cvt_f16_u16", {F16, U16}, RUNS(float_from_signed)},
    {VOP1(81), "v_cvt_f16_i16", {F16, I16}, RUNS(float_from_signed)},
    {VOP1(82), "v_cvt_u16_f16", {U16, F16}, RUNS(signed_from_float), .flags = ALWAYS_CLAMPS},
    {VOP1(83), "v_cvt_i16_f16", {I16, F16}, RUNS(signed_from_float), .flags = ALWAYS_CLAMPS},
    {VOP1(98), "v_sat_pk_u8_i16", {U16, B32}, RUNS(pack_bytes)},
    {VOP1(99), "v_cvt_norm_i16_f16", {I16, F16}, RUNS(normal_signed)},
    {VOP1(100), "v_cvt_norm_u16_f16", {U16, F16}, RUNS(normal_unsigned)},
    {VOP2(47), "v_cvt_pk_rtz_f16_f32", {B32, F32, F32}, RUNS(pack_halves_toward_zero)},
    {VOP3(550), "v_cvt_pk_u8_f32", {B32, F32, B32, B32}, RUNS(insert_byte)},
    {VOP3(774), "v_cvt_pk_i16_f32", {B32, F32, F32}, RUNS(pack_signed_from_float)},
    {VOP3(775), "v_cvt_pk_u16_f32", {B32, F32, F32}, RUNS(pack_unsigned_from_float)},
    {VOP3(785), "v_pack_b32_f16", {B32, RAW16, RAW16}, RUNS(pack_halves)},
    {VOP3(786), "v_cvt_pk_norm_i16_f16", {B32, F16, F16}, RUNS(pack_normal_signed)},
    {VOP3(787), "v_cvt_pk_norm_u16_f16", {B32, F16, F16}, RUNS(pack_normal_unsigned)},
    {VOP3(801), "v_cvt_pk_norm_i16_f32", {B32, F32, F32}, RUNS(pack_normal_signed)},
    {VOP3(802), "v_cvt_pk_norm_u16_f32", {B32, F32, F32}, RUNS(pack_normal_unsigned)},
    {VOP3(803), "v_cvt_pk_u16_u32", BINARY(B32), RUNS(pack_unsigned)},
    {VOP3(804), "v_cvt_pk_i16_i32", BINARY(B32), RUNS(pack_signed)},

    {VOP1(108), "v_cvt_f32_fp8", {F32, B32}, RUNS(float_from_fp8), .flags = BYTE_SELECTS},
    {VOP1(109), "v_cvt_f32_bf8", {F32, B32}, RUNS(float_from_bf8), .flags = BYTE_SELECTS},
    {VOP1(110), "v_cvt_pk_f32_fp8", {B64, U16}, RUNS(floats_from_fp8)},
    {VOP1(111), "v_cvt_pk_f32_bf8", {B64, U16}, RUNS(floats_from_bf8)},
    {VOP3(873), "v_cvt_pk_fp8_f32", {U16, F32, F32}, RUNS(pack_fp8)},
    {VOP3(874), "v_cvt_pk_bf8_f32", {U16, F32, F32}, RUNS(pack_bf8)},
    {VOP3(875),
     "v_cvt_sr_fp8_f32",
     {B32, F32, B32, B32},
     RUNS(fp8_at_random),
     .flags = BYTE_SELECTS | ACCUMULATES},
    {VOP3(876),
     "v_cvt_sr_bf8_f32",
     {B32, F32, B32, B32},
     RUNS(bf8_at_random),
     .flags = BYTE_SELECTS | ACCUMULATES},

    {SOP1(100), "s_cvt_f32_i32", {F32, B32}, RUNS(float_from_signed)},
    {SOP1(101), "s_cvt_f32_u32", {F32, B32}, RUNS(float_from_unsigned)},
    {SOP1(102), "s_cvt_i32_f32", {B32, F32}, RUNS(signed_from_float)},
    {SOP1(103), "s_cvt_u32_f32", {B32, F32}, RUNS(unsigned_from_float)},
    {SOP1(106), "s_cvt_hi_f32_f16", {F32, B32}, RUNS(float_from_high_half)},
    {SOP2(72), "s_cvt_pk_rtz_f16_f32", {B32, F32, F32}, RUNS(pack_halves_toward_zero)},
    {0},
};
