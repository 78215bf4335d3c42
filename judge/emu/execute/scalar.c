/* Scalar integer arithmetic. Scalar floating point shares the vector unit's lane functions. */
#include "judge/emu/execute/lanes.h"
#include "judge/emu/wave.h"

#define SCC (wave->scalars[SCALAR_SCC])
#define ADDRESSABLE_SCALARS 106

INLINE bool is_wide(const struct operand *operand) {
    return operand->type == B64 || operand->type == I64;
}

INLINE u64 read_value(const struct wave *wave, const struct operand *operand) {
    return is_wide(operand) ? read_64(wave, operand) : read_32(wave, operand);
}

/* Returns the value as it was written. */
INLINE u64 write_value(struct wave *wave, const struct operand *operand, u64 value) {
    if (is_wide(operand)) {
        write_64(wave, operand, value);
        return value;
    }
    write_32(wave, operand, (u32)value);
    return (u32)value;
}

/* `a` and `b` are the sources, extended with zeros, and `width` is the first one's. */
#define SCALAR(name, statement)                                                                    \
    static void name(struct wave *wave, const struct instruction *instruction) {                   \
        MAYBE_UNUSED const u64 a = read_value(wave, &instruction->sources[0]);                     \
        MAYBE_UNUSED const u64 b = read_value(wave, &instruction->sources[1]);                     \
        MAYBE_UNUSED const unsigned width = is_wide(&instruction->sources[0]) ? 64 : 32;           \
        statement;                                                                                 \
    }

#define WRITE(expression) write_value(wave, &instruction->result, (u64)(expression))
#define GIVES(name, expression) SCALAR(name, WRITE(expression))
#define GIVES_NONZERO(name, expression) SCALAR(name, SCC = WRITE(expression) != 0)
#define GIVES_CARRY(name, expression) SCALAR(name, u64 sum = expression; SCC = WRITE(sum) != sum)
#define GIVES_OVERFLOW(name, expression)                                                           \
    SCALAR(name, i64 sum = expression; SCC = (i32)WRITE(sum) != sum)
#define CHOOSES(name, condition) SCALAR(name, SCC = (condition); WRITE(SCC ? a : b))
#define TESTS(name, condition) SCALAR(name, SCC = (condition))

static u64 low_bits(u64 count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static u64 signed_field(i64 shifted, u64 count) {
    return count == 0 ? 0 : (u64)sign_extend((u64)shifted, (unsigned)LESSER(count, 64));
}

static u64 doubled_bits(u64 value) {
    u64 result = 0;
    for (int bit = 0; bit < 32; bit++)
        result |= (value >> bit & 1) * 3 << 2 * bit;
    return result;
}

/* For each group of four bits that has one set, puts `pattern` at `spacing` times its number. */
static u64 mark_quads(u64 value, u64 pattern, int spacing) {
    u64 result = 0;
    for (int quad = 0; quad < 16; quad++)
        result |= value >> 4 * quad & 15 ? pattern << spacing * quad : 0;
    return result;
}

static u32 magnitude(u64 value) {
    return (i32)value < 0 ? -(u32)value : (u32)value;
}

static u64 with_bit(const struct wave *wave, const struct operand *result, u64 bit, bool set) {
    u64 mask = UINT64_C(1) << (bit & (is_wide(result) ? 63 : 31));
    return (read_value(wave, result) & ~mask) | (set ? mask : 0);
}

GIVES_CARRY(add_u32, a + b)
GIVES_CARRY(subtract_u32, a - b)
GIVES_CARRY(add_with_carry, a + b + SCC)
GIVES_CARRY(subtract_with_borrow, a - b - SCC)
GIVES_CARRY(shift_1_add, (a << 1) + b)
GIVES_CARRY(shift_2_add, (a << 2) + b)
GIVES_CARRY(shift_3_add, (a << 3) + b)
GIVES_CARRY(shift_4_add, (a << 4) + b)
GIVES_OVERFLOW(add_i32, (i64)(i32)a + (i32)b)
GIVES_OVERFLOW(subtract_i32, (i64)(i32)a - (i32)b)
GIVES(add_u64, a + b)
GIVES(subtract_u64, a - b)
GIVES(multiply, (a * b))
GIVES(multiply_high_u32, (a * b) >> 32)
GIVES(multiply_high_i32, ((i64)(i32)a * (i32)b) >> 32)
GIVES_NONZERO(absolute, magnitude(a))
GIVES_NONZERO(absolute_difference, magnitude(a - b))
GIVES_NONZERO(shift_left, a << (b & (width - 1)))
GIVES_NONZERO(shift_right, a >> (b & (width - 1)))
GIVES_NONZERO(shift_right_signed, sign_extend(a, width) >> (b & (width - 1)))
GIVES_NONZERO(extract, a >> (b & (width - 1)) & low_bits(b >> 16 & 127))
GIVES_NONZERO(extract_signed,
              signed_field(sign_extend(a, width) >> (b & (width - 1)), b >> 16 & 127))
GIVES(field_mask_32, low_bits(a & 31) << (b & 31))
GIVES(field_mask_64, low_bits(a & 63) << (b & 63))
CHOOSES(min_i32, (i32)a < (i32)b)
CHOOSES(min_u32, a < b)
CHOOSES(max_i32, (i32)a >= (i32)b)
CHOOSES(max_u32, a >= b)
GIVES_NONZERO(both, (a & b))
GIVES_NONZERO(either, a | b)
GIVES_NONZERO(differing, a ^ b)
GIVES_NONZERO(not_both, ~(a &b))
GIVES_NONZERO(neither, ~(a | b))
GIVES_NONZERO(agreeing, ~(a ^ b))
GIVES_NONZERO(and_not, a & ~b)
GIVES_NONZERO(or_not, a | ~b)
GIVES_NONZERO(invert, ~a)
GIVES(select_on_scc, SCC ? a : b)
GIVES(pack_low_low, (a & 0xffff) | b << 16)
GIVES(pack_low_high, (a & 0xffff) | (b & 0xffff0000))
GIVES(pack_high_high, a >> 16 | (b & 0xffff0000))
GIVES(pack_high_low, a >> 16 | b << 16)
GIVES(move, a)
GIVES(move_on_scc, SCC ? a : read_value(wave, &instruction->result))
GIVES(reverse, ((u64)reversed_bits((u32)a) << 32 | reversed_bits((u32)(a >> 32))) >> (64 - width))
GIVES(count_trailing, trailing_zeros(a))
GIVES(count_leading, leading_zeros(a, width))
GIVES(count_sign_bits, leading_zeros(a >> (width - 1) ? ~a & low_bits(width) : a, width))
GIVES(extend_8, sign_extend(a, 8))
GIVES(extend_16, sign_extend(a, 16))
GIVES(clear_bit, with_bit(wave, &instruction->result, a, false))
GIVES(set_bit, with_bit(wave, &instruction->result, a, true))
GIVES(replicate_bits, doubled_bits(a))
GIVES_NONZERO(count_zeros, width - (unsigned)__builtin_popcountll(a))
GIVES_NONZERO(count_ones, __builtin_popcountll(a))
GIVES_NONZERO(quad_mask, mark_quads(a, 1, 1))
GIVES_NONZERO(whole_quads, mark_quads(a, 15, 4))
TESTS(equal, a == b)
TESTS(unequal, a != b)
TESTS(greater_i32, (i32)a > (i32)b)
TESTS(at_least_i32, (i32)a >= (i32)b)
TESTS(less_i32, (i32)a < (i32)b)
TESTS(at_most_i32, (i32)a <= (i32)b)
TESTS(greater_u32, a > b)
TESTS(at_least_u32, a >= b)
TESTS(less_u32, a < b)
TESTS(at_most_u32, a <= b)
TESTS(bit_is_clear, !(a >> (b & (width - 1)) & 1))
TESTS(bit_is_set, a >> (b & (width - 1)) & 1)

/* Changes the mask of active lanes, and keeps the old one or the new. */
#define CHANGES_EXEC(name, expression, kept)                                                       \
    static void name(struct wave *wave, const struct instruction *instruction) {                   \
        struct operand mask = {0, 0, PLACE_SCALAR, SCALAR_EXEC, instruction->result.type, 0};      \
        const u64 a = read_value(wave, &instruction->sources[0]), exec = read_value(wave, &mask);  \
        const u64 changed = write_value(wave, &mask, expression);                                  \
        WRITE(kept);                                                                               \
        SCC = changed != 0;                                                                        \
    }

CHANGES_EXEC(save_and, (a & exec), exec)
CHANGES_EXEC(save_or, a | exec, exec)
CHANGES_EXEC(save_xor, a ^ exec, exec)
CHANGES_EXEC(save_nand, ~(a &exec), exec)
CHANGES_EXEC(save_nor, ~(a | exec), exec)
CHANGES_EXEC(save_xnor, ~(a ^ exec), exec)
CHANGES_EXEC(save_and_not_source, (~a & exec), exec)
CHANGES_EXEC(save_or_not_source, ~a | exec, exec)
CHANGES_EXEC(save_and_not_exec, a & ~exec, exec)
CHANGES_EXEC(save_or_not_exec, a | ~exec, exec)
CHANGES_EXEC(write_and_not_source, (~a & exec), changed)
CHANGES_EXEC(write_and_not_exec, a & ~exec, changed)

/* A register out of range reads as the first one, and takes no write. */
static void move_relative(struct wave *wave, const struct instruction *instruction,
                          u64 source_offset, u64 result_offset) {
    struct operand source = instruction->sources[0], result = instruction->result;
    source_offset += source.index;
    result_offset += result.index;
    if (source_offset != source.index)
        source.index = source_offset < ADDRESSABLE_SCALARS ? (uint8_t)source_offset : 0;
    if (result_offset != result.index)
        result.index = result_offset < ADDRESSABLE_SCALARS ? (uint8_t)result_offset : SCALAR_SINK;
    write_value(wave, &result, read_value(wave, &source));
}

#define M0 (wave->scalars[SCALAR_M0])
SCALAR(move_from_relative, move_relative(wave, instruction, M0, 0))
SCALAR(move_to_relative, move_relative(wave, instruction, 0, M0))
SCALAR(move_both_relative, move_relative(wave, instruction, M0 & 1023, M0 >> 16 & 1023))

#define AS(function) .execute = (function), .cost = COST_SCALAR

/* An opcode on 32 bits, and the next number's twin on 64. */
#define BINARY_PAIR(n, name, function)                                                             \
    {SOP2(n), name "32", {B32, B32, B32}, AS(function)}, {                                         \
        SOP2((n) + 1), name "64", {B64, B64, B64}, AS(function)                                    \
    }
#define SHIFT_PAIR(n, name, wide, function)                                                        \
    {SOP2(n), name "32", {B32, B32, B32}, AS(function)}, {                                         \
        SOP2((n) + 1), name "64", {B64, wide, B32}, AS(function)                                   \
    }
#define UNARY_PAIR(n, name, function, extra_flags)                                                 \
    {SOP1(n), name "32", {B32, B32}, AS(function), .flags = (extra_flags)}, {                      \
        SOP1((n) + 1), name "64", {B64, B64}, AS(function), .flags = (extra_flags)                 \
    }
#define COUNT_PAIR(n, name, function)                                                              \
    {SOP1(n), name "32", {B32, B32}, AS(function)}, {                                              \
        SOP1((n) + 1), name "64", {B32, B64}, AS(function)                                         \
    }

const struct opcode scalar_opcodes[] = {
    {SOP2(0), "s_add_co_u32", {B32, B32, B32}, AS(add_u32)},
    {SOP2(1), "s_sub_co_u32", {B32, B32, B32}, AS(subtract_u32)},
    {SOP2(2), "s_add_co_i32", {B32, B32, B32}, AS(add_i32)},
    {SOP2(3), "s_sub_co_i32", {B32, B32, B32}, AS(subtract_i32)},
    {SOP2(4), "s_add_co_ci_u32", {B32, B32, B32}, AS(add_with_carry)},
    {SOP2(5), "s_sub_co_ci_u32", {B32, B32, B32}, AS(subtract_with_borrow)},
    {SOP2(6), "s_absdiff_i32", {B32, B32, B32}, AS(absolute_difference)},
    SHIFT_PAIR(8, "s_lshl_b", B64, shift_left),
    SHIFT_PAIR(10, "s_lshr_b", B64, shift_right),
    SHIFT_PAIR(12, "s_ashr_i", I64, shift_right_signed),
    {SOP2(14), "s_lshl1_add_u32", {B32, B32, B32}, AS(shift_1_add)},
    {SOP2(15), "s_lshl2_add_u32", {B32, B32, B32}, AS(shift_2_add)},
    {SOP2(16), "s_lshl3_add_u32", {B32, B32, B32}, AS(shift_3_add)},
    {SOP2(17), "s_lshl4_add_u32", {B32, B32, B32}, AS(shift_4_add)},
    {SOP2(18), "s_min_i32", {B32, B32, B32}, AS(min_i32)},
    {SOP2(19), "s_min_u32", {B32, B32, B32}, AS(min_u32)},
    {SOP2(20), "s_max_i32", {B32, B32, B32}, AS(max_i32)},
    {SOP2(21), "s_max_u32", {B32, B32, B32}, AS(max_u32)},
    BINARY_PAIR(22, "s_and_b", both),
    BINARY_PAIR(24, "s_or_b", either),
    BINARY_PAIR(26, "s_xor_b", differing),
    BINARY_PAIR(28, "s_nand_b", not_both),
    BINARY_PAIR(30, "s_nor_b", neither),
    BINARY_PAIR(32, "s_xnor_b", agreeing),
    BINARY_PAIR(34, "s_and_not1_b", and_not),
    BINARY_PAIR(36, "s_or_not1_b", or_not),
    {SOP2(38), "s_bfe_u32", {B32, B32, B32}, AS(extract)},
    {SOP2(39), "s_bfe_i32", {B32, B32, B32}, AS(extract_signed)},
    {SOP2(40), "s_bfe_u64", {B64, B64, B32}, AS(extract)},
    {SOP2(41), "s_bfe_i64", {B64, I64, B32}, AS(extract_signed)},
    {SOP2(42), "s_bfm_b32", {B32, B32, B32}, AS(field_mask_32)},
    {SOP2(43), "s_bfm_b64", {B64, B32, B32}, AS(field_mask_64)},
    {SOP2(44), "s_mul_i32", {B32, B32, B32}, AS(multiply)},
    {SOP2(45), "s_mul_hi_u32", {B32, B32, B32}, AS(multiply_high_u32)},
    {SOP2(46), "s_mul_hi_i32", {B32, B32, B32}, AS(multiply_high_i32)},
    BINARY_PAIR(48, "s_cselect_b", select_on_scc),
    {SOP2(50), "s_pack_ll_b32_b16", {B32, B32, B32}, AS(pack_low_low)},
    {SOP2(51), "s_pack_lh_b32_b16", {B32, B32, B32}, AS(pack_low_high)},
    {SOP2(52), "s_pack_hh_b32_b16", {B32, B32, B32}, AS(pack_high_high)},
    {SOP2(53), "s_pack_hl_b32_b16", {B32, B32, B32}, AS(pack_high_low)},
    {SOP2(83), "s_add_nc_u64", {B64, B64, B64}, AS(add_u64)},
    {SOP2(84), "s_sub_nc_u64", {B64, B64, B64}, AS(subtract_u64)},
    {SOP2(85), "s_mul_u64", {B64, B64, B64}, AS(multiply)},

    {SOPK(0), "s_movk_i32", {B32}, AS(move)},
    {SOPK(2), "s_cmovk_i32", {B32}, AS(move_on_scc)},
    {SOPK(15), "s_addk_co_i32", {B32}, AS(add_i32), .flags = ACCUMULATES},
    {SOPK(16), "s_mulk_i32", {B32}, AS(multiply), .flags = ACCUMULATES},

    UNARY_PAIR(0, "s_mov_b", move, 0),
    UNARY_PAIR(2, "s_cmov_b", move_on_scc, 0),
    UNARY_PAIR(4, "s_brev_b", reverse, 0),
    COUNT_PAIR(8, "s_ctz_i32_b", count_trailing),
    COUNT_PAIR(10, "s_clz_i32_u", count_leading),
    {SOP1(12), "s_cls_i32", {B32, B32}, AS(count_sign_bits)},
    {SOP1(13), "s_cls_i32_i64", {B32, I64}, AS(count_sign_bits)},
    {SOP1(14), "s_sext_i32_i8", {B32, B32}, AS(extend_8)},
    {SOP1(15), "s_sext_i32_i16", {B32, B32}, AS(extend_16)},
    {SOP1(16), "s_bitset0_b32", {B32, B32}, AS(clear_bit)},
    {SOP1(17), "s_bitset0_b64", {B64, B32}, AS(clear_bit)},
    {SOP1(18), "s_bitset1_b32", {B32, B32}, AS(set_bit)},
    {SOP1(19), "s_bitset1_b64", {B64, B32}, AS(set_bit)},
    {SOP1(20), "s_bitreplicate_b64_b32", {B64, B32}, AS(replicate_bits)},
    {SOP1(21), "s_abs_i32", {B32, B32}, AS(absolute)},
    COUNT_PAIR(22, "s_bcnt0_i32_b", count_zeros),
    COUNT_PAIR(24, "s_bcnt1_i32_b", count_ones),
    UNARY_PAIR(26, "s_quadmask_b", quad_mask, 0),
    UNARY_PAIR(28, "s_wqm_b", whole_quads, 0),
    UNARY_PAIR(30, "s_not_b", invert, 0),
    UNARY_PAIR(32, "s_and_saveexec_b", save_and, SETS_EXEC),
    UNARY_PAIR(34, "s_or_saveexec_b", save_or, SETS_EXEC),
    UNARY_PAIR(36, "s_xor_saveexec_b", save_xor, SETS_EXEC),
    UNARY_PAIR(38, "s_nand_saveexec_b", save_nand, SETS_EXEC),
    UNARY_PAIR(40, "s_nor_saveexec_b", save_nor, SETS_EXEC),
    UNARY_PAIR(42, "s_xnor_saveexec_b", save_xnor, SETS_EXEC),
    UNARY_PAIR(44, "s_and_not0_saveexec_b", save_and_not_source, SETS_EXEC),
    UNARY_PAIR(46, "s_or_not0_saveexec_b", save_or_not_source, SETS_EXEC),
    UNARY_PAIR(48, "s_and_not1_saveexec_b", save_and_not_exec, SETS_EXEC),
    UNARY_PAIR(50, "s_or_not1_saveexec_b", save_or_not_exec, SETS_EXEC),
    UNARY_PAIR(52, "s_and_not0_wrexec_b", write_and_not_source, SETS_EXEC),
    UNARY_PAIR(54, "s_and_not1_wrexec_b", write_and_not_exec, SETS_EXEC),
    UNARY_PAIR(64, "s_movrels_b", move_from_relative, 0),
    UNARY_PAIR(66, "s_movreld_b", move_to_relative, 0),
    {SOP1(68), "s_movrelsd_2_b32", {B32, B32}, AS(move_both_relative)},

    {SOPC(0), "s_cmp_eq_i32", {NONE, B32, B32}, AS(equal)},
    {SOPC(1), "s_cmp_lg_i32", {NONE, B32, B32}, AS(unequal)},
    {SOPC(2), "s_cmp_gt_i32", {NONE, B32, B32}, AS(greater_i32)},
    {SOPC(3), "s_cmp_ge_i32", {NONE, B32, B32}, AS(at_least_i32)},
    {SOPC(4), "s_cmp_lt_i32", {NONE, B32, B32}, AS(less_i32)},
    {SOPC(5), "s_cmp_le_i32", {NONE, B32, B32}, AS(at_most_i32)},
    {SOPC(6), "s_cmp_eq_u32", {NONE, B32, B32}, AS(equal)},
    {SOPC(7), "s_cmp_lg_u32", {NONE, B32, B32}, AS(unequal)},
    {SOPC(8), "s_cmp_gt_u32", {NONE, B32, B32}, AS(greater_u32)},
    {SOPC(9), "s_cmp_ge_u32", {NONE, B32, B32}, AS(at_least_u32)},
    {SOPC(10), "s_cmp_lt_u32", {NONE, B32, B32}, AS(less_u32)},
    {SOPC(11), "s_cmp_le_u32", {NONE, B32, B32}, AS(at_most_u32)},
    {SOPC(12), "s_bitcmp0_b32", {NONE, B32, B32}, AS(bit_is_clear)},
    {SOPC(13), "s_bitcmp1_b32", {NONE, B32, B32}, AS(bit_is_set)},
    {SOPC(14), "s_bitcmp0_b64", {NONE, B64, B32}, AS(bit_is_clear)},
    {SOPC(15), "s_bitcmp1_b64", {NONE, B64, B32}, AS(bit_is_set)},
    {SOPC(16), "s_cmp_eq_u64", {NONE, B64, B64}, AS(equal)},
    {SOPC(17), "s_cmp_lg_u64", {NONE, B64, B64}, AS(unequal)},
    {0},
};
