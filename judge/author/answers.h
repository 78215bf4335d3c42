/* What a reference says of one run of one case, on the elements that the judge would check. */
#ifndef JUDGE_AUTHOR_ANSWERS_H
#define JUDGE_AUTHOR_ANSWERS_H

#include "judge/check/reference.h"

struct trial {
    const struct problem *problem;
    struct reference *reference;
    const struct instance *instance;
    struct fill_key key;
    bool sampled;
};

struct answers {
    struct expectation outputs[PROBLEM_ARGUMENT_LIMIT];
};

/* The keys are fixed, so that a problem's report is the same every time. */
struct fill_key trial_key(uint32_t number);

/* `distortion` may be NULL. Free `out` whether or not this succeeds. */
bool answers_compute(const struct trial *trial, const struct distortion *distortion,
                     struct answers *out, struct error *error);
void answers_free(struct answers *answers);

static inline uint64_t expectation_index(const struct expectation *output, size_t number) {
    return output->indices ? output->indices[number] : number;
}

#endif
