/* A problem's reference.c, built and run in the sandbox: the source of expected values. */
#ifndef JUDGE_CHECK_REFERENCE_H
#define JUDGE_CHECK_REFERENCE_H

#include "common/problem/problem.h"
#include "judge/check/distortion.h"

struct reference;

/* Some elements of one output. The caller owns all three arrays. */
struct expectation {
    size_t count;            /* 0: nothing is asked of this argument */
    const uint64_t *indices; /* ascending, without repeats; NULL means 0 to count - 1 */
    double *values, *allowed;
};

/*
 * `problem` must outlive the reference. The build is cached by the source's hash.
 * One thread at a time may use a reference; open several to check side by side.
 */
struct reference *reference_open(const struct problem *problem, struct error *error);
void reference_close(struct reference *reference);

/* Fills in `values` and `allowed`. `outputs` has an entry for each of the problem's arguments. */
bool reference_expect(struct reference *reference, const struct instance *instance,
                      struct fill_key key, struct expectation outputs[PROBLEM_ARGUMENT_LIMIT],
                      struct error *error);

/* The same, but for a solution that makes a mistake. Only the soundness rules want this. */
bool reference_expect_distorted(struct reference *reference, const struct instance *instance,
                                struct fill_key key, const struct distortion *distortion,
                                struct expectation outputs[PROBLEM_ARGUMENT_LIMIT],
                                struct error *error);

#endif
