/* The ranked plan on the problem's hard values, so that it cannot count on the ranked data's. */
#ifndef JUDGE_PIPELINE_HARD_RUNS_H
#define JUDGE_PIPELINE_HARD_RUNS_H

#include "judge/pipeline/judging.h"

struct hard_runs {
    size_t count;
    struct instance instances[PROBLEM_HARD_LIMIT];
    struct capture captures[PROBLEM_HARD_LIMIT];
    struct outcome last; /* how the last run ended; only that one can have failed */
};

/* Runs each set of values as a ranked run is made, and keeps the outputs. `out` starts zeroed. */
void hard_runs_take(struct judging *judging, struct hard_runs *out);

/*
 * Frees the outputs. While the judging stands it first checks them, which needs no device, and adds
 * the runs to the result's cases.
 */
bool hard_runs_check(struct judging *judging, struct hard_runs *runs);

#endif
