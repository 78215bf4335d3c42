#ifndef JUDGE_EMU_EXECUTE_CONTROL_H
#define JUDGE_EMU_EXECUTE_CONTROL_H

#include "judge/emu/wave.h"

/* Stops the launch at an instruction that the emulator lacks, or at what is not one. */
void execute_unknown(struct wave *wave, const struct instruction *instruction);

#endif
