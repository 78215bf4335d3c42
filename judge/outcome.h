/* How a judging stands. Every stage writes into one outcome, and the first rejection stays. */
#ifndef JUDGE_OUTCOME_H
#define JUDGE_OUTCOME_H

#include <jansson.h>

#include "common/buffer.h"
#include "common/verdict.h"

#define OUTCOME_TEXT_LIMIT ((size_t)64 * 1024)
#define OUTCOME_FINDING_LIMIT 100

/* A zeroed outcome is accepted so far. */
struct outcome {
    enum verdict verdict;
    struct message reason;
    json_t *findings;           /* NULL until there is one */
    struct buffer compiler_log; /* both texts are cut at OUTCOME_TEXT_LIMIT */
    struct buffer printed;      /* by the host program and by kernels */
};

/* The message is one or two whole sentences that name the cause. */
void outcome_set(struct outcome *outcome, enum verdict verdict, struct message reason);

/* For `return reject(outcome, verdict, ...)`. */
#define reject(...) (outcome_set(__VA_ARGS__), error_false())

/* The judge itself failed: a judge_error that names the cause. */
void outcome_blame_judge(struct outcome *outcome, struct message cause);
#define outcome_break(...) (outcome_blame_judge(__VA_ARGS__), error_false())

/* Makes {kind, line, message}, and `severity` unless that is NULL. Line 0 means none. */
json_t *finding_make(const char *kind, const char *severity, int64_t line, struct message message);

/* Adds a finding, and takes it over. A repeat of an earlier one is dropped. */
void outcome_take_finding(struct outcome *outcome, json_t *finding);

/* Appends to `compiler_log` or `printed`, up to the limit. */
void outcome_append_text(struct buffer *text, const char *bytes, size_t length);

void outcome_free(struct outcome *outcome);

#endif
