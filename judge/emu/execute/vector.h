/* The executors that feed a lane function its operands and keep its results. */
#ifndef JUDGE_EMU_EXECUTE_VECTOR_H
#define JUDGE_EMU_EXECUTE_VECTOR_H

#include "judge/emu/wave.h"

/* Round to nearest, and keep denormals: the mode of ordinary HIP code. */
#define MODE_DEFAULT 0xf0U

/*
 * Gives an instruction with a lane function the cheapest executor that can run it. `any_mode` says
 * that its waves may leave MODE_DEFAULT.
 */
void vector_bind(struct instruction *instruction, bool any_mode);

/* Does the same for both halves of a dual instruction, which read before either writes. */
void vector_bind_dual(struct instruction pair[2], bool any_mode);

/*
 * Reads the first source through the instruction's DPP control. Returns the lanes that may write.
 */
uint32_t dpp_permute(const struct instruction *instruction, uint32_t exec, const union row *source,
                     union row *out);

void execute_nothing(struct wave *wave, const struct instruction *instruction);

#endif
