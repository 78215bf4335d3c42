#include "judge/record/rejection.h"

#include <ctype.h>
#include <limits.h>

/* The verdicts that the host program may give itself, and the finding that goes with each. */
static const struct {
    enum verdict verdict;
    const char *finding;
} rejections[] = {
    {VERDICT_COMPILE_ERROR, "compiler"}, {VERDICT_RUNTIME_ERROR, "fault"},
    {VERDICT_TIME_LIMIT, "fault"},       {VERDICT_MEMORY_LIMIT, "launch"},
    {VERDICT_RULE_VIOLATION, "rule"},
};

bool rejection_for_lost_host(struct sandbox **sandbox, struct outcome *outcome) {
    struct sandbox_result result;
    if (*sandbox)
        sandbox_wait(*sandbox, INT64_MAX);
    sandbox_finish(*sandbox, &result);
    *sandbox = NULL;
    if (result.end == SANDBOX_OVER_MEMORY)
        outcome_set(outcome, VERDICT_MEMORY_LIMIT, "The host code ran out of memory.");
    else if (result.end == SANDBOX_SIGNALED)
        outcome_set(outcome, VERDICT_RUNTIME_ERROR, "The host program %s.",
                    sandbox_describe(&result).message);
    else
        outcome_set(outcome, VERDICT_JUDGE_ERROR, "The judge failed: its recorder %s. %.300s",
                    sandbox_describe(&result).message,
                    result.end == SANDBOX_BROKEN ? "" : buffer_text(&result.output));
    buffer_free(&result.output);
    return false;
}

bool rejection_for_forgery(const char *cause, struct outcome *outcome) {
    return reject(outcome, VERDICT_RULE_VIOLATION,
                  "The host code tampered with the record of its launches: %s.", cause);
}

bool rejection_as_told(uint32_t verdict, uint32_t told_line, const char *told,
                       struct outcome *outcome) {
    struct error reason;
    error_set(&reason, "%s", told);
    int line = told_line <= INT_MAX ? (int)told_line : 0;
    for (size_t i = 0; i < COUNT_OF(rejections); i++) {
        if (rejections[i].verdict != verdict)
            continue;
        if (line)
            outcome_set(outcome, verdict, "Line %d: %s", line, reason.message);
        reason.message[0] = (char)toupper((unsigned char)reason.message[0]);
        outcome_add_finding(outcome, rejections[i].finding, line, "%s", reason.message);
        return reject(outcome, verdict, "%s", reason.message);
    }
    return rejection_for_forgery("it gave itself a verdict", outcome);
}
