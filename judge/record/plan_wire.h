/* Plans as bytes, on their way from the host program to the supervisor and on to the runner. */
#ifndef JUDGE_RECORD_PLAN_WIRE_H
#define JUDGE_RECORD_PLAN_WIRE_H

#include "common/buffer.h"
#include "judge/record/plan.h"

void plan_encode(const struct plan *plan, struct buffer *out);

/* Checks the framing and the limits. What the plan means is checked by plan_validate. */
bool plan_decode(const void *bytes, size_t size, struct plan *out, struct error *error);

void plan_free(struct plan *plan);

#endif
