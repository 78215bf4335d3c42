#include "server/scoring/retiming.h"

#include <stdlib.h>

#define FAILED INT64_MAX

static bool was_spoiled(const struct retiming_round *round) {
    return round->verdict == VERDICT_JUDGE_ERROR ||
           (round->verdict == VERDICT_ACCEPTED && !round->time_ns);
}

static int compare_times(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void retiming_apply(struct history_entry *entry, const struct retiming_round *rounds,
                    size_t count) {
    int64_t times[RETIMING_ROUND_LIMIT];
    size_t counted = 0;
    for (size_t i = 0; i < count && i < RETIMING_ROUND_LIMIT; i++)
        if (!was_spoiled(&rounds[i]))
            times[counted++] = rounds[i].verdict == VERDICT_ACCEPTED ? rounds[i].time_ns : FAILED;
    qsort(times, counted, sizeof *times, compare_times);
    int64_t median = counted ? times[(counted - 1) / 2] : entry->time_ns;
    entry->retimed = true;
    entry->retimed_ns = median == FAILED ? 0 : median;
}
