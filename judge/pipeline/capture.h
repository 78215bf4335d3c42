/* What one run left in its outputs, kept so that it can be checked when the device is free again.
 */
#ifndef JUDGE_PIPELINE_CAPTURE_H
#define JUDGE_PIPELINE_CAPTURE_H

#include "judge/check/reference.h"
#include "judge/replay/session.h"

struct captured_output {
    size_t count;
    uint64_t *indices; /* NULL: every element */
    void *elements;
};

struct capture {
    const struct problem *problem;
    const struct instance *instance;
    struct fill_key key;
    struct captured_output outputs[PROBLEM_ARGUMENT_LIMIT];
};

struct fill_key key_fresh(void);

/* Reads the outputs of the run that just ended: whole, or at places drawn only now. */
bool capture_take(struct capture *capture, struct session *session, bool sampled,
                  struct outcome *outcome);

void capture_free(struct capture *capture);

#endif
