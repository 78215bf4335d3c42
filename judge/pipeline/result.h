/* Turns a finished judging into the JSON of docs/results.md. */
#ifndef JUDGE_PIPELINE_RESULT_H
#define JUDGE_PIPELINE_RESULT_H

#include "judge/pipeline/judging.h"

/* Adds what the emulator saw of the same source to a card's judging. `emulated` may be unused. */
void result_add_explanation(struct judging *judging, const struct judging *emulated);

json_t *result_build(const struct judging *judging, int64_t total_ns);

#endif
