/* What each atomic operation leaves in memory. */
#include "judge/emu/execute/extremes.h"
#include "judge/emu/isa/formats.h"
#include "judge/emu/memory/access.h"

static u64 lane_value(const union row *rows, u32 lane, unsigned size) {
    return size == 8 ? (u64)rows[1].u[lane] << 32 | rows[0].u[lane] : rows[0].u[lane];
}

static u64 add_pairs(u32 old, u32 data, bool bfloats) {
    u32 sum = 0;
    for (int shift = 0; shift < 32; shift += 16) {
        uint16_t left = (uint16_t)(old >> shift), right = (uint16_t)(data >> shift);
        sum |= (bfloats ? bfloat_from_float(bfloat_to_float(left) + bfloat_to_float(right))
                        : half_from_float(half_to_float(left) + half_to_float(right)))
               << shift;
    }
    return sum;
}

static u64 float_extreme(u64 old, u64 data, unsigned size, bool least) {
    if (size == 8)
        return bits_of_double(
            (least ? min_number_f64 : max_number_f64)(double_of(old), double_of(data)));
    f32 left = float_of((u32)old), right = float_of((u32)data);
    return bits_of_float(least ? min_number_f32(left, right) : max_number_f32(left, right));
}

/* Each word is replaced if the new one has its top bit set, which is not stored. */
static u64 swap_flagged_words(u64 old, u64 data) {
    u64 taken = (data >> 31 & UINT64_C(0x100000001)) * UINT32_MAX;
    return (old & ~taken) | (data & taken & UINT64_C(0x7fffffff7fffffff));
}

uint64_t atomic_result(const struct access *access, uint32_t lane, uint64_t old) {
    unsigned size = access->size;
    u64 data = lane_value(access->data, lane, size);
    bool below = sign_extend(data, 8 * size) < sign_extend(old, 8 * size);
    switch (access->action) {
    case ACTION_ADD:
        return old + data;
    case ACTION_SUBTRACT:
        return old - data;
    case ACTION_SUBTRACT_FROM:
        return data - old;
    case ACTION_SUBTRACT_CLAMPED:
        return old >= data ? old - data : 0;
    case ACTION_SUBTRACT_IF_ENOUGH:
        return old >= data ? old - data : old;
    case ACTION_INCREMENT:
        return old >= data ? 0 : old + 1;
    case ACTION_DECREMENT:
        return old == 0 || old > data ? data : old - 1;
    case ACTION_AND:
        return old & data;
    case ACTION_OR:
        return old | data;
    case ACTION_XOR:
        return old ^ data;
    case ACTION_MASKED_OR:
        return (old & ~data) | lane_value(access->second, lane, size);
    case ACTION_ADD_FLOAT:
        return bits_of_float(float_of((u32)old) + float_of((u32)data));
    case ACTION_ADD_HALVES:
    case ACTION_ADD_BFLOATS:
        return add_pairs((u32)old, (u32)data, access->action == ACTION_ADD_BFLOATS);
    case ACTION_SWAP_IF_FLAGGED:
        return swap_flagged_words(old, data);
    case ACTION_COMPARE_SWAP:
        return old == lane_value(access->second, lane, size) ? data : old;
    case ACTION_MIN_SIGNED:
        return below ? data : old;
    case ACTION_MAX_SIGNED:
        return below ? old : data;
    case ACTION_MIN_UNSIGNED:
        return LESSER(old, data);
    case ACTION_MAX_UNSIGNED:
        return GREATER(old, data);
    case ACTION_MIN_FLOAT:
    case ACTION_MAX_FLOAT:
        return float_extreme(old, data, size, access->action == ACTION_MIN_FLOAT);
    default:
        return data;
    }
}
