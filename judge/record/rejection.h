/* The verdicts that come of running a submission's host code, in any language. All return false. */
#ifndef JUDGE_RECORD_REJECTION_H
#define JUDGE_RECORD_REJECTION_H

#include "judge/outcome.h"
#include "judge/sandbox/sandbox.h"

/* The sandbox has stopped answering. Waits for its end, frees it and clears the pointer. */
bool rejection_for_lost_host(struct sandbox **sandbox, struct outcome *outcome);

/* What came back is not what the judge's own code would have sent. */
bool rejection_for_forgery(const char *cause, struct outcome *outcome);

/* The host program gave itself a verdict, which is untrusted. `told` can follow "Line N: ". */
bool rejection_as_told(uint32_t verdict, uint32_t told_line, const char *told,
                       struct outcome *outcome);

#endif
