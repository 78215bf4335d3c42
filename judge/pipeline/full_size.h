/* Whole runs on the emulator at the ranked shapes. They take from seconds to many minutes. */
#ifndef JUDGE_PIPELINE_FULL_SIZE_H
#define JUDGE_PIPELINE_FULL_SIZE_H

#include "judge/pipeline/extension.h"
#include "judge/pipeline/judging.h"

/* Checks every element at each shape that has been timed, on its own values and the hard ones. */
bool full_size_check(struct judging *judging);

/* Checks one shape, if that takes seconds. False only if it is wrong. If it was shown right, `out`
   has efforts, which the caller releases. */
bool full_size_try(struct judging *judging, struct trial *trial, bool with_hard_values,
                   struct counted_run *out);

#endif
