/* The ranked runs on a card. docs/timing.md gives the method. */
#ifndef JUDGE_PIPELINE_MEASURED_H
#define JUDGE_PIPELINE_MEASURED_H

#include "common/clock.h"
#include "judge/pipeline/hard_runs.h"

#define MEASURED_WARMING_NS (200 * NS_PER_MS)

/* A card whose disturbance is over this has another user. */
#define MEASURED_BUSY_DISTURBANCE 1.2

/* The median run and two drawn at random, and the same again for a confirming series. */
#define MEASURED_CHECKS_PER_SERIES 3

struct measurement {
    json_t *entry; /* of the result's cases */
    size_t count;
    struct capture captures[2 * MEASURED_CHECKS_PER_SERIES];
    struct capture whole; /* of one more run, where checking all of it can be afforded */
    struct hard_runs hard;
};

/* Times the ranked plan, and keeps the outputs to check. The caller holds the card. */
void measured_take(struct judging *judging, struct measurement *out);

/* Checks and frees the outputs, which needs no card. The time stands only if all are right. */
bool measured_check(struct judging *judging, struct measurement *measurement);

#endif
