/*
 * The correctness cases on the emulator, where kernels may call printf and assert.
 *
 * A card compiles those out, and they cost more than most kernels do. So a submission that has them
 * runs its cases twice: first as written, for what it prints and for its asserts, and then built as
 * for a card. Only that build is profiled and timed.
 */
#ifndef JUDGE_PIPELINE_PRINTING_H
#define JUDGE_PIPELINE_PRINTING_H

#include "judge/pipeline/judging.h"

/* Compiles and tests. On true, the judging holds the build that is to be timed. */
bool printing_test_emulated(struct judging *judging);

#endif
