#include "judge/emu/execute/vector.h"

#include <fenv.h>

#include "judge/emu/execute/lanes.h"
#include "judge/emu/isa/formats.h"

#define SIGN_32 0x80000000U
#define SIGN_16 0x8000U
#define MODE_KEEPS_DENORMAL_INPUTS 0x10U
#define MODE_KEEPS_DENORMAL_RESULTS 0x20U

/* Each source has two of a wave's spare rows, and the result has four. */
#define SPARE_RESULT 8
#define SPARE_SECOND_RESULT 12
#define SPARE_DUAL 14

void execute_nothing(struct wave *wave, const struct instruction *instruction) {
    (void)wave;
    (void)instruction;
}

/* The common case: 32-bit operands as they are, and no masks. */
INLINE void run_plain(struct wave *wave, const struct instruction *instruction, int count) {
    union row *spare = wave->spare, *result = &wave->vectors[instruction->result.index];
    const union row *first = read_row(wave, &instruction->sources[0], &spare[0]);
    const union row *second =
        count > 1 ? read_row(wave, &instruction->sources[1], &spare[2]) : first;
    const union row *third =
        count > 2 ? read_row(wave, &instruction->sources[2], &spare[4]) : first;
    uint32_t exec = wave_exec(wave);
    if (exec == ALL_LANES) {
        instruction->lanes(result, first, second, third, 0);
    } else if (exec) {
        instruction->lanes(&spare[SPARE_RESULT], first, second, third, 0);
        row_merge(result, &spare[SPARE_RESULT], exec);
    }
}

HOT static void execute_plain_1(struct wave *wave, const struct instruction *instruction) {
    run_plain(wave, instruction, 1);
}

HOT static void execute_plain_2(struct wave *wave, const struct instruction *instruction) {
    run_plain(wave, instruction, 2);
}

HOT static void execute_plain_3(struct wave *wave, const struct instruction *instruction) {
    run_plain(wave, instruction, 3);
}

INLINE bool is_wide(unsigned type) {
    return type >= B64 && type <= F64;
}

INLINE const union row *read_rows(struct wave *wave, const struct operand *operand,
                                  union row *spare) {
    if (operand->place == PLACE_NONE)
        return wave->vectors;
    if (operand->place != PLACE_VECTOR && is_wide(operand->type))
        row_fill(&spare[1], (uint32_t)(read_64(wave, operand) >> 32));
    return read_row(wave, operand, spare);
}

/* Operands of any width as they are, with masks. */
HOT static void execute_unmodified(struct wave *wave, const struct instruction *instruction) {
    union row *spare = wave->spare, *result = &wave->vectors[instruction->result.index];
    uint32_t exec = wave_exec(wave);
    uint32_t mask = instruction->lanes(exec == ALL_LANES ? result : &spare[SPARE_RESULT],
                                       read_rows(wave, &instruction->sources[0], &spare[0]),
                                       read_rows(wave, &instruction->sources[1], &spare[2]),
                                       read_rows(wave, &instruction->sources[2], &spare[4]),
                                       read_32(wave, &instruction->extra) | instruction->select);
    for (int word = 0; exec != ALL_LANES && word < type_words[instruction->result.type]; word++)
        row_merge(&result[word], &spare[SPARE_RESULT + word], exec);
    if (instruction->mask_out.place == PLACE_SCALAR)
        write_32(wave, &instruction->mask_out, mask & exec);
}

INLINE void change_signs(union row *out, const union row *in, unsigned modifiers, uint32_t sign) {
    uint32_t kept = modifiers & ABSOLUTE ? ~sign : ~0U, flipped = modifiers & NEGATED ? sign : 0;
    EACH_LANE {
        out->u[lane] = (in->u[lane] & kept) ^ flipped;
    }
}

INLINE void flush_denormals(union row *out, const union row *in) {
    EACH_LANE {
        out->u[lane] = in->u[lane] & 0x7f800000 ? in->u[lane] : in->u[lane] & SIGN_32;
    }
}

INLINE void select_pair(union row *out, const union row *in, unsigned modifiers) {
    unsigned low = modifiers & UPPER ? 16 : 0, high = modifiers & SECOND_UPPER ? 16 : 0;
    uint32_t kept = modifiers & ABSOLUTE ? ~(SIGN_32 | SIGN_16) : ~0U;
    uint32_t flipped =
        (modifiers & NEGATED ? SIGN_16 : 0) | (modifiers & SECOND_NEGATED ? SIGN_32 : 0);
    EACH_LANE {
        uint32_t pair = (in->u[lane] >> low & 0xffff) | in->u[lane] >> high << 16;
        out->u[lane] = (pair & kept) ^ flipped;
    }
}

INLINE void widen(union row *out, const union row *in, unsigned type, unsigned modifiers) {
    unsigned shift = modifiers & UPPER ? 16 : 0;
    if (type == F16) {
        row_from_halves(out, in, shift);
    } else {
        /* The value goes to the top, and comes down again as far as its type says. */
        unsigned down = type == BF16 ? 0 : 16;
        uint32_t kept = type == I16 ? ~0U : type == BF16 ? 0xffff0000 : 0xffff;
        EACH_LANE {
            out->u[lane] = (uint32_t)((int32_t)(in->u[lane] >> shift << 16) >> down) & kept;
        }
    }
    if (modifiers & (NEGATED | ABSOLUTE))
        change_signs(out, out, modifiers, type == F16 || type == BF16 ? SIGN_32 : SIGN_16);
}

/* Returns a source as its lane function expects it. `spare` may already hold `rows`. */
HOT static const union row *modified(const union row *rows, unsigned type, unsigned modifiers,
                                     uint32_t mode, union row *spare) {
    if (type_is_16_bit(type)) {
        widen(spare, rows, type, modifiers);
        return spare;
    }
    if ((type == V2F16 || type == V2BF16) && modifiers != SECOND_UPPER) {
        select_pair(spare, rows, modifiers);
        return spare;
    }
    if (type == F32 && !(mode & MODE_KEEPS_DENORMAL_INPUTS)) {
        flush_denormals(spare, rows);
        rows = spare;
    }
    if (!(modifiers & (NEGATED | ABSOLUTE)))
        return rows;
    if (is_wide(type) && rows != spare)
        spare[0] = rows[0];
    change_signs(&spare[is_wide(type)], &rows[is_wide(type)], modifiers, SIGN_32);
    return spare;
}

static const float output_scales[] = {1, 2, 4, 0.5F};

INLINE void scale_and_clamp(union row *row, const struct instruction *instruction) {
    float scale = output_scales[instruction->scale];
    bool clamps = instruction->clamps;
    EACH_LANE {
        float value = row->f[lane] * scale;
        row->f[lane] = !clamps ? value : value > 1 ? 1 : value > 0 ? value : 0;
    }
}

static void scale_and_clamp_doubles(union row *out, const struct instruction *instruction) {
    EACH_LANE {
        double value = GET_f64(out) * output_scales[instruction->scale];
        PUT_f64(!instruction->clamps ? value : value > 1 ? 1 : value > 0 ? value : 0);
    }
}

/* Applies the output modifiers, and leaves a 16-bit result in the low half with nothing above. */
HOT static void finish_result(union row *out, const struct instruction *instruction,
                              uint32_t mode) {
    unsigned type = instruction->result.type;
    if (instruction->scale || instruction->clamps) {
        if (type == F32 || type == F16)
            scale_and_clamp(out, instruction);
        else if (type == F64)
            scale_and_clamp_doubles(out, instruction);
    }
    if (type == F32 && !(mode & MODE_KEEPS_DENORMAL_RESULTS)) {
        flush_denormals(out, out);
    } else if (type == F16) {
        row_to_halves(out, out);
    } else if (type == BF16) {
        EACH_LANE {
            out->u[lane] = bfloat_from_float(out->f[lane]);
        }
    } else if (type_is_16_bit(type)) {
        bool clamps = instruction->clamps || instruction_has(instruction, ALWAYS_CLAMPS);
        int32_t least = !clamps ? INT32_MIN : type == I16 ? INT16_MIN : 0;
        int32_t most = !clamps ? INT32_MAX : type == I16 ? INT16_MAX : UINT16_MAX;
        EACH_LANE {
            out->u[lane] = (uint32_t)LESSER(GREATER(out->i[lane], least), most) & 0xffff;
        }
    }
}

struct outcome {
    uint32_t lanes; /* that may write */
    uint32_t mask;
};

/* Runs the lane function once: on the second values of packed pairs, or on the only ones. */
HOT static struct outcome compute(struct wave *wave, const struct instruction *instruction,
                                  bool second, union row *out) {
    struct outcome outcome = {wave_exec(wave), 0};
    const union row *rows[3];
    for (int i = 0; i < 3; i++) {
        const struct operand *operand = &instruction->sources[i];
        union row *spare = &wave->spare[2 * i];
        rows[i] = read_rows(wave, operand, spare);
        if (i == 0 && instruction->dpp) {
            outcome.lanes = dpp_permute(instruction, outcome.lanes, rows[0], spare);
            rows[0] = spare;
        }
        unsigned modifiers = operand->modifiers;
        if (second)
            modifiers =
                (modifiers & SECOND_NEGATED ? NEGATED : 0) | (modifiers & SECOND_UPPER ? UPPER : 0);
        if (operand->type != NONE)
            rows[i] = modified(rows[i], operand->type, modifiers, wave->mode, spare);
    }
    outcome.mask = instruction->lanes(out, rows[0], rows[1], rows[2],
                                      read_32(wave, &instruction->extra) | instruction->select);
    finish_result(out, instruction, wave->mode);
    return outcome;
}

/* Makes a 16-bit result a whole register, with the other half of a pair or what was there. */
INLINE void join_halves(struct wave *wave, const struct instruction *instruction, union row *out) {
    const union row *other = &wave->vectors[instruction->result.index];
    unsigned shift = instruction->result.modifiers & UPPER ? 16 : 0, other_shift = 0;
    if (instruction_has(instruction, PACKED)) {
        other = &wave->spare[SPARE_SECOND_RESULT];
        other_shift = 16;
        compute(wave, instruction, true, &wave->spare[SPARE_SECOND_RESULT]);
    }
    EACH_LANE {
        out->u[lane] =
            out->u[lane] << shift | (other->u[lane] << other_shift & ~(0xffffU << shift));
    }
}

/* Everything: modifiers, halves, DPP, and scalar results, which take the first lane's. */
HOT static void execute_general(struct wave *wave, const struct instruction *instruction) {
    const struct operand *result = &instruction->result;
    union row *out = &wave->spare[SPARE_RESULT];
    struct outcome outcome = compute(wave, instruction, false, out);
    if (result->place == PLACE_SCALAR) {
        write_32(wave, result, out->u[0]);
    } else if (result->place == PLACE_VECTOR) {
        if (type_is_16_bit(result->type))
            join_halves(wave, instruction, out);
        for (int word = 0; word < type_words[result->type]; word++)
            row_merge(&wave->vectors[result->index + word], &out[word], outcome.lanes);
    }
    if (instruction->mask_out.place == PLACE_SCALAR)
        write_32(wave, &instruction->mask_out,
                 outcome.mask & (instruction->format == FORMAT_SOPC ? 1 : outcome.lanes));
}

static void execute_in_any_mode(struct wave *wave, const struct instruction *instruction) {
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    unsigned type = instruction->result.type;
    unsigned rounding = type == F32                  ? wave->mode & 3
                        : type == F16 || type == F64 ? wave->mode >> 2 & 3
                                                     : 0;
    if (rounding)
        fesetround(roundings[rounding]);
    execute_general(wave, instruction);
    if (rounding)
        fesetround(FE_TONEAREST);
}

static bool is_unmodified(const struct operand *operand) {
    bool is_pair = operand->type == V2F16 || operand->type == V2BF16;
    return is_pair ? operand->modifiers == SECOND_UPPER
                   : !type_is_16_bit(operand->type) && !(operand->modifiers & (NEGATED | ABSOLUTE));
}

void vector_bind(struct instruction *instruction, bool any_mode) {
    static executor *const plain[] = {execute_plain_1, execute_plain_1, execute_plain_2,
                                      execute_plain_3};
    const struct opcode *opcode = instruction->opcode;
    instruction->lanes = instruction->clamps && opcode->clamped ? opcode->clamped : opcode->lanes;
    bool unmodified = is_unmodified(&instruction->result) && !instruction->dpp &&
                      !instruction->scale && !instruction->clamps &&
                      instruction->format > FORMAT_SOPC && !(opcode->flags & SCALAR_RESULT);
    bool narrow = type_words[instruction->result.type] == 1 && !instruction->select &&
                  !(opcode->flags & (MASK_IN | MASK_OUT | READS_VCC));
    int count = 0;
    for (int i = 0; i < 3; i++) {
        unmodified &= is_unmodified(&instruction->sources[i]);
        narrow &= type_words[instruction->sources[i].type] <= 1;
        count += instruction->sources[i].type != NONE;
    }
    if (any_mode)
        instruction->execute = execute_in_any_mode;
    else if (!unmodified)
        instruction->execute = execute_general;
    else
        instruction->execute = narrow ? plain[count] : execute_unmodified;
}

/* The second half needs the value that the first overwrites. */
static void execute_entangled_pair(struct wave *wave, const struct instruction *pair) {
    union row *result = &wave->vectors[pair->result.index], *kept = &wave->spare[SPARE_DUAL];
    kept[0] = *result;
    execute_in_any_mode(wave, &pair[0]);
    kept[1] = *result;
    *result = kept[0];
    execute_in_any_mode(wave, &pair[1]);
    *result = kept[1];
}

void vector_bind_dual(struct instruction pair[2], bool any_mode) {
    vector_bind(&pair[0], any_mode);
    vector_bind(&pair[1], any_mode);
    for (int i = 0; i < 3; i++) {
        const struct operand *source = &pair[1].sources[i];
        if (source->place == PLACE_VECTOR && source->index == pair[0].result.index) {
            pair[0].execute = execute_entangled_pair;
            pair[1].execute = execute_nothing;
        }
    }
}
