/* The `profile` of a result: its kernels, its place on the roofline, and a sentence of advice. */
#ifndef JUDGE_PIPELINE_PROFILE_H
#define JUDGE_PIPELINE_PROFILE_H

#include "judge/pipeline/judging.h"

/* An entry for each kernel that the plan launches, given each operation's measured time. */
json_t *profile_measured_kernels(const struct program *program, const struct plan *plan,
                                 const json_t *operation_ns);

/* Adds the emulator's counts to the kernels of the same name. Its modelled times are left out. */
void profile_add_emulated(json_t *kernels, const json_t *emulated);

/* `model` may be NULL, and `time_ns` 0. */
json_t *profile_build(const struct judging *judging, const struct device_model *model,
                      int64_t time_ns);

#endif
