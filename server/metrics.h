/* What this process has counted since it started, in Prometheus' text format. */
#ifndef SERVER_METRICS_H
#define SERVER_METRICS_H

#include <stdint.h>

#include "common/json.h"

enum counter {
    COUNTER_CACHE_HITS,
    COUNTER_RESULTS,
    COUNTER_JUDGE_ERRORS,
    COUNTER_LEASES_EXPIRED,
    COUNTER_COUNT
};

void metrics_count(enum counter counter);
void metrics_count_answer(int status);
void metrics_time_handler(int64_t nanoseconds);

/* `stages` is that member of a result. */
void metrics_time_stages(const json_t *stages, int64_t queued_ns);

void metrics_write(struct buffer *out);

/* Writes the HELP and TYPE lines of wavejudge_NAME. */
void metrics_describe(struct buffer *out, const char *name, const char *type, const char *help);

/* Writes `text` as a label's value, with its quotes. */
void metrics_quote(struct buffer *out, const char *text);

#endif
