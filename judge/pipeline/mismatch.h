/* Tells a learner where an output is wrong. */
#ifndef JUDGE_PIPELINE_MISMATCH_H
#define JUDGE_PIPELINE_MISMATCH_H

#include "judge/pipeline/capture.h"

#define MISMATCH_MAP_ROWS 32
#define MISMATCH_MAP_COLUMNS 64

/* The wrong elements of one output. A zeroed one has none. */
struct mismatches {
    size_t count;
    size_t first;         /* among the captured elements */
    struct answer answer; /* for that one */
    bool cells[MISMATCH_MAP_ROWS * MISMATCH_MAP_COLUMNS];
};

/* Elements must be added, and joined, in ascending order. */
void mismatches_add(struct mismatches *found, const struct capture *capture, size_t argument,
                    size_t at, struct answer answer);
void mismatches_join(struct mismatches *found, const struct mismatches *later);

/* Makes the outcome a wrong answer. It and `entry` describe the first wrong element. */
void mismatches_report(const struct mismatches *found, const struct capture *capture,
                       size_t argument, json_t *entry, struct outcome *outcome);

/* Adds the whole `inputs` and `outputs` of a small case to `entry`. */
void mismatch_echo_all(const struct capture *capture, const struct expectation *expected,
                       json_t *entry);

/* The case "primes" (N = 1009) */
struct message case_describe(const struct problem *problem, const struct instance *instance);

#endif
