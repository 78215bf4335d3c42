/* Compares an output with what was expected, and tells a learner where it is wrong. */
#ifndef JUDGE_PIPELINE_MISMATCH_H
#define JUDGE_PIPELINE_MISMATCH_H

#include "judge/pipeline/capture.h"

/* True when an element is wrong. The outcome and `entry` then describe the first. */
bool mismatch_find(const struct capture *capture, size_t argument,
                   const struct expectation *expected, enum echo echo, json_t *entry,
                   struct outcome *outcome);

/* Adds the whole `inputs` and `outputs` of a small case to `entry`. */
void mismatch_echo_all(const struct capture *capture, const struct expectation *expected,
                       json_t *entry);

/* The case "primes" (N = 1009) */
struct message case_describe(const struct problem *problem, const struct instance *instance);

#endif
