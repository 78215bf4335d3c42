/* Scalar loads: one address for the whole wave. */
#include "judge/emu/execute/transfer.h"
#include "judge/emu/execute/vector.h"
#include "judge/emu/worker.h"

/* Goes the way of a vector load with one lane, so that it meets every check. */
static void load_checked(struct wave *wave, const struct instruction *instruction, uint64_t address,
                         uint32_t *words, unsigned size) {
    uint32_t lane = wave_exec(wave) ? (uint32_t)__builtin_ctz(wave_exec(wave)) : 0;
    for (unsigned done = 0; done < size; done += 16) {
        struct access access = {.instruction = instruction,
                                .lanes = 1U << lane,
                                .action = ACTION_LOAD,
                                .size = size - done < 16 ? size - done : 16,
                                .result = wave->spare};
        access.offsets.u[lane] = (uint32_t)(address + done);
        global_access(wave, &access, (uint32_t)((address + done) >> 32));
        for (unsigned i = 0; i < access_words(&access); i++)
            words[done / 4 + i] = wave->spare[i].u[lane];
    }
}

/* Loads the first `size` bytes of the result, and zeroes the rest. */
static void load_from(struct wave *wave, const struct instruction *instruction, uint64_t address,
                      unsigned size) {
    const struct opcode *opcode = instruction->opcode;
    uint32_t words[16] = {0};
    address &= ~(uint64_t)((opcode->size < 4 ? opcode->size : 4) - 1);
    if (size && !global_load_uniform(wave, instruction, address, words, size))
        load_checked(wave, instruction, address, words, size);
    if (opcode->flags & SIGNED)
        words[0] = (uint32_t)sign_extend(words[0], opcode->size == 1 ? 8 : 16);
    for (int i = 0; i < type_words[opcode->types[0]]; i++)
        wave->scalars[instruction->result.index + i] = words[i];
}

static uint64_t offset_of(const struct wave *wave, const struct instruction *instruction) {
    return read_32(wave, &instruction->extra) + (uint64_t)(int64_t)instruction->immediate;
}

static void load(struct wave *wave, const struct instruction *instruction) {
    load_from(wave, instruction,
              read_64(wave, &instruction->sources[2]) + offset_of(wave, instruction),
              instruction->opcode->size);
}

static void load_through_buffer(struct wave *wave, const struct instruction *instruction) {
    struct descriptor descriptor = read_descriptor(wave, &instruction->sources[2]);
    uint64_t limit = (uint64_t)descriptor.records * (descriptor.stride ? descriptor.stride : 1);
    uint64_t offset = offset_of(wave, instruction), room = offset < limit ? limit - offset : 0;
    unsigned size = instruction->opcode->size;
    load_from(wave, instruction, descriptor.base + offset,
              room >= size ? size : (unsigned)room & ~3U);
}

#define LOADS(n, name, type, bytes, its_flags)                                                     \
    {SMEM(n),                                                                                      \
     "s_load_" name,                                                                               \
     {type, NONE, NONE, B64},                                                                      \
     load,                                                                                         \
     .cost = COST_SCALAR_LOAD,                                                                     \
     .flags = (its_flags),                                                                         \
     .action = ACTION_LOAD,                                                                        \
     .size = (bytes)},                                                                             \
    {                                                                                              \
        SMEM((n) + 16), "s_buffer_load_" name, {type, NONE, NONE, B128}, load_through_buffer,      \
            .cost = COST_SCALAR_LOAD, .flags = (its_flags), .action = ACTION_LOAD, .size = (bytes) \
    }
#define HINT(n, name) {SMEM(n), name, {NONE}, execute_nothing, .cost = COST_OTHER}

const struct opcode scalar_memory_opcodes[] = {
    LOADS(0, "b32", B32, 4, 0),
    LOADS(1, "b64", B64, 8, 0),
    LOADS(2, "b128", B128, 16, 0),
    LOADS(3, "b256", B256, 32, 0),
    LOADS(4, "b512", B512, 64, 0),
    LOADS(5, "b96", B96, 12, 0),
    LOADS(8, "i8", B32, 1, SIGNED),
    LOADS(9, "u8", B32, 1, 0),
    LOADS(10, "i16", B32, 2, SIGNED),
    LOADS(11, "u16", B32, 2, 0),
    HINT(33, "s_dcache_inv"),
    HINT(34, "s_atc_probe"),
    HINT(35, "s_atc_probe_buffer"),
    HINT(36, "s_prefetch_inst"),
    HINT(37, "s_prefetch_inst_pc_rel"),
    HINT(38, "s_prefetch_data"),
    HINT(39, "s_buffer_prefetch_data"),
    HINT(40, "s_prefetch_data_pc_rel"),
    {0},
};
