#include "judge/pipeline/series.h"

#include <math.h>

/* What waking two processes and a socket's round trip may add, on the best run of a series. */
#define HOST_SLACK_NS 1e6
#define CLOCK_TOLERANCE 0.02

/* The run that `rank` others come before, ties going by order. */
static size_t run_of_rank(const struct series *series, size_t rank) {
    for (size_t i = 0; i < series->count; i++) {
        size_t before = 0;
        for (size_t other = 0; other < series->count; other++)
            before += series->runs[other].plan_ns < series->runs[i].plan_ns ||
                      (series->runs[other].plan_ns == series->runs[i].plan_ns && other < i);
        if (before == rank)
            return i;
    }
    return 0;
}

static double time_of_rank(const struct series *series, size_t rank) {
    return (double)series->runs[run_of_rank(series, rank)].plan_ns;
}

size_t series_median(const struct series *series) {
    return run_of_rank(series, series->count / 2);
}

double series_spread(const struct series *series) {
    size_t quarter = series->count / 4;
    return (time_of_rank(series, series->count - 1 - quarter) - time_of_rank(series, quarter)) /
           fmax(1, time_of_rank(series, series->count / 2));
}

bool series_is_complete(const struct series *series) {
    if (series->count < SERIES_LEAST_RUNS || series->count % 2 == 0)
        return false;
    return series->count == SERIES_MOST_RUNS ||
           time_of_rank(series, series->count / 2) * (double)series->count >= SERIES_TARGET_NS;
}

/*
 * A loaded host is late for some runs, so one prompt reply among the runs at or under the median is
 * enough. Slower runs prove nothing: they do not set the time.
 */
bool series_clocks_agree(const struct series *series) {
    double median_ns = time_of_rank(series, series->count / 2);
    for (size_t i = 0; i < series->count; i++) {
        const struct series_run *run = &series->runs[i];
        double device_ns = (double)run->plan_ns + (double)run->flush_ns;
        if (run->plan_ns > 0 && (double)run->plan_ns <= median_ns &&
            (double)run->host_ns <= device_ns * (1 + CLOCK_TOLERANCE) + HOST_SLACK_NS)
            return true;
    }
    return false;
}
