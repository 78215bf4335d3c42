#include "judge/emu/isa/opcode.h"

#include <pthread.h>

#include "common/error.h"
#include "messages/emulator.h"

#define NUMBER_LIMIT 1024

const uint8_t type_words[TYPE_COUNT] = {
    [B32] = 1, [F32] = 1,  [B64] = 2,  [I64] = 2,   [F64] = 2,    [U16] = 1,
    [I16] = 1, [F16] = 1,  [BF16] = 1, [RAW16] = 1, [V2F16] = 1,  [V2BF16] = 1,
    [B96] = 3, [B128] = 4, [B256] = 8, [B512] = 16, [B1024] = 32, [MASK] = 1,
};

/* The cycles follow from the card's published rates. Loads from global memory are timed apart. */
const struct opcode_cost opcode_costs[COST_COUNT] = {
    [COST_SIMPLE] = {KIND_VECTOR, 1, 5, 0},
    [COST_FLOAT] = {KIND_VECTOR, 1, 5, 1},
    [COST_FMA] = {KIND_VECTOR, 1, 5, 2},
    [COST_PACKED_FMA] = {KIND_VECTOR, 1, 5, 4},
    [COST_DOT4] = {KIND_VECTOR, 1, 5, 8},
    [COST_SLOW] = {KIND_VECTOR, 4, 8, 0},
    [COST_WIDE] = {KIND_VECTOR, 2, 6, 0},
    [COST_SPECIAL] = {KIND_VECTOR, 4, 10, 1},
    [COST_DOUBLE] = {KIND_VECTOR, 32, 40, 1},
    [COST_DOUBLE_FMA] = {KIND_VECTOR, 32, 40, 2},
    [COST_MATRIX_16] = {KIND_MATRIX, 16, 24, 256},
    [COST_MATRIX_8] = {KIND_MATRIX, 8, 16, 256},
    [COST_MATRIX_INTEGER] = {KIND_MATRIX, 8, 16, 0},
    [COST_SPARSE_16] = {KIND_MATRIX, 16, 24, 512},
    [COST_SPARSE_8] = {KIND_MATRIX, 8, 16, 512},
    [COST_SCALAR] = {KIND_SCALAR, 1, 2, 0},
    [COST_SCALAR_LOAD] = {KIND_SCALAR, 1, 60, 0},
    [COST_BRANCH] = {KIND_BRANCH, 4, 0, 0},
    [COST_BARRIER] = {KIND_BARRIER, 16, 0, 0},
    [COST_GLOBAL] = {KIND_GLOBAL, 1, 0, 0},
    [COST_LDS] = {KIND_LDS, 1, 64, 0},
    [COST_SCRATCH] = {KIND_SCRATCH, 1, 0, 0},
    [COST_OTHER] = {KIND_OTHER, 0, 0, 0},
};

static const struct left_out left_out[] = {
    {FORMAT_SOP1, 74, 74, "s_rfe_b64", MSG_CODE(left_out_traps)},
    {FORMAT_SOP1, 80, 80, "s_get_barrier_state", MSG_CODE(left_out_traps)},
    {FORMAT_SOP1, 81, 81, "s_barrier_init", MSG_CODE(left_out_named_barriers)},
    {FORMAT_SOP1, 82, 82, "s_barrier_join", MSG_CODE(left_out_named_barriers)},
    {FORMAT_SOP1, 83, 83, "s_alloc_vgpr", MSG_CODE(left_out_dynamic_registers)},
    {FORMAT_SOPP, 1, 1, "s_setkill", MSG_CODE(left_out_traps)},
    {FORMAT_SOPP, 2, 2, "s_sethalt", MSG_CODE(left_out_traps)},
    {FORMAT_SOPP, 21, 21, "s_barrier_leave", MSG_CODE(left_out_named_barriers)},
    {FORMAT_SOPP, 49, 49, "s_endpgm_saved", MSG_CODE(left_out_traps)},
    {FORMAT_SOPP, 55, 55, "s_sendmsghalt", MSG_CODE(left_out_traps)},
    {FORMAT_VOP3, 524, 527, "v_cube*_f32", MSG_CODE(left_out_graphics)},
    {FORMAT_VOP3, 536, 536, "v_mullit_f32", MSG_CODE(left_out_graphics)},
    {FORMAT_DS, 224, 226, "ds_bvh_stack_*", MSG_CODE(left_out_graphics)},
    {FORMAT_GLOBAL, 115, 115, "global_atomic_ordered_add_b64", MSG_CODE(left_out_graphics)},
    {FORMAT_BUFFER, 0, 15, "buffer_*_format_*", MSG_CODE(left_out_graphics)},
    {FORMAT_BUFFER, 38, 39, "buffer_*_d16_hi_format_x", MSG_CODE(left_out_graphics)},
    {FORMAT_BUFFER, 128, 143, "tbuffer_*", MSG_CODE(left_out_graphics)},
    {FORMAT_IMAGE, 0, 255, "image_*", MSG_CODE(left_out_graphics)},
    {FORMAT_GRAPHICS, 0xcd, 0xcd, "v_interp_*", MSG_CODE(left_out_graphics)},
    {FORMAT_GRAPHICS, 0xce, 0xce, "ds_*_load", MSG_CODE(left_out_graphics)},
    {FORMAT_GRAPHICS, 0xf8, 0xfb, "export", MSG_CODE(left_out_graphics)},
};

static const struct opcode *by_number[FORMAT_COUNT][NUMBER_LIMIT];

static void index_opcodes(void) {
    const struct opcode *tables[] = {
        scalar_opcodes,        control_opcodes,       integer_opcodes,   float_opcodes,
        double_opcodes,        convert_opcodes,       compare_opcodes,   matrix_opcodes,
        scalar_memory_opcodes, vector_memory_opcodes, crosslane_opcodes, lds_opcodes};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct opcode *opcode = tables[i]; opcode->name; opcode++)
            by_number[opcode->format][opcode->number] = opcode;
}

const struct opcode *opcode_find(enum format format, unsigned number) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_opcodes);
    if (format >= FORMAT_FLAT && format <= FORMAT_BUFFER)
        format = FORMAT_GLOBAL;
    return number < NUMBER_LIMIT ? by_number[format][number] : NULL;
}

const struct left_out *opcode_left_out(enum format format, unsigned number) {
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        if (left_out[i].format == format && number >= left_out[i].first &&
            number <= left_out[i].last)
            return &left_out[i];
    return NULL;
}
