#include "judge/pipeline/measured.h"

#include <math.h>
#include <pthread.h>
#include <sodium.h>

#include "common/clock.h"
#include "judge/pipeline/checking.h"
#include "judge/pipeline/series.h"
#include "judge/pipeline/tune.h"
#include "messages/verdict.h"

#define SERIES_LIMIT_SECONDS 20
#define ATTEMPT_LIMIT 3
#define WHOLE_LIMIT_SECONDS 20

struct attempt {
    struct series series;
    struct capture captures[SERIES_MOST_RUNS];
    bool busy;
};

static void attempt_clear(struct attempt *attempt) {
    for (size_t i = 0; i < SERIES_MOST_RUNS; i++)
        capture_free(&attempt->captures[i]);
    attempt->series.count = 0;
}

static bool run_once(struct judging *judging, struct fill_key key, enum run_style style,
                     struct session_times *times) {
    struct run_request run = {.key = key, .style = style};
    return session_run(judging->session, &run, times, &judging->outcome);
}

static bool run_series(struct judging *judging, struct attempt *attempt) {
    struct outcome *outcome = &judging->outcome;
    struct series *series = &attempt->series;
    double before, after;
    if (!session_warm(judging->session, MEASURED_WARMING_NS, &before, outcome))
        return false;
    int64_t spent_ns = 0, limit_seconds = SERIES_LIMIT_SECONDS * device_patience(judging->device);
    while (!series_is_complete(series)) {
        if (spent_ns > limit_seconds * NS_PER_SECOND)
            return reject(outcome, VERDICT_TIME_LIMIT,
                          MSG(timed_runs_late, .seconds = limit_seconds));
        struct capture *capture = &attempt->captures[series->count];
        *capture = (struct capture){
            judging->request->problem, judging->ranked.instance, key_fresh(), {{0}}};
        struct session_times times;
        if (!run_once(judging, capture->key, RUN_TIMED, &times) ||
            !capture_take(capture, judging->session, true, outcome))
            return false;
        series->runs[series->count++] =
            (struct series_run){times.device.plan_ns, times.device.flush_ns, times.host_ns};
        spent_ns += times.host_ns;
    }
    if (!session_warm(judging->session, 0, &after, outcome))
        return false;
    attempt->busy = !(fmax(before, after) <= MEASURED_BUSY_DISTURBANCE);
    return true;
}

static void keep_capture(struct attempt *attempt, size_t run, struct measurement *measurement) {
    measurement->captures[measurement->count++] = attempt->captures[run];
    attempt->captures[run] = (struct capture){0};
}

static void keep_series(struct judging *judging, struct attempt *attempt,
                        struct measurement *measurement) {
    const struct series *series = &attempt->series;
    size_t median = series_median(series);
    keep_capture(attempt, median, measurement);
    for (int kept = 1; kept < MEASURED_CHECKS_PER_SERIES;) {
        size_t run = randombytes_uniform((uint32_t)series->count);
        if (attempt->captures[run].problem) {
            keep_capture(attempt, run, measurement);
            kept++;
        }
    }
    /* Of a series and its confirmation the slower counts, so luck cannot make a record. */
    if (series->runs[median].plan_ns > judging->time_ns) {
        judging->time_ns = series->runs[median].plan_ns;
        judging->runs = (int)series->count;
        judging->spread = series_spread(series);
    }
    if (attempt->busy)
        judging->unranked_reason = MSG_CODE(unranked_busy);
}

static bool measure(struct judging *judging, struct measurement *measurement) {
    /* A first launch pays for loading code, and is neither timed nor trusted for anything. */
    if (!judging_stage(judging, &judging->ranked) ||
        !run_once(judging, key_fresh(), RUN_PLAIN, NULL))
        return false;
    struct attempt attempt = {0};
    bool ok = true, agreed = false;
    for (int tries = 0; ok && tries < ATTEMPT_LIMIT && (!agreed || attempt.busy); tries++) {
        attempt_clear(&attempt);
        ok = run_series(judging, &attempt);
        agreed = ok && series_clocks_agree(&attempt.series);
    }
    if (ok && !agreed && !attempt.busy)
        ok = reject(&judging->outcome, VERDICT_JUDGE_ERROR, MSG(clocks_disagree));
    if (ok)
        keep_series(judging, &attempt, measurement);
    attempt_clear(&attempt);
    return ok;
}

static bool confirm(struct judging *judging, struct measurement *measurement) {
    if (judging->unranked_reason || judging->time_ns >= judging->request->confirm_below_ns)
        return true;
    session_end(judging->session);
    judging->session = NULL;
    return judging_open_device(judging) && measure(judging, measurement);
}

static bool samples_are_whole(const struct problem *problem, const struct instance *instance) {
    for (size_t i = 0; i < problem->argument_count; i++)
        if (role_is_checked(problem->arguments[i].role) &&
            instance->arguments[i].count > instance->arguments[i].samples)
            return false;
    return true;
}

/* To a kernel this is one more timed run. Reading it back within a series would cool the card. */
static bool take_whole(struct judging *judging, struct capture *out) {
    const struct problem *problem = judging->request->problem;
    const struct instance *instance = judging->ranked.instance;
    if (samples_are_whole(problem, instance) || !checking_affords_whole(problem, instance))
        return true;
    *out = (struct capture){problem, instance, key_fresh(), {{0}}};
    return run_once(judging, out->key, RUN_TIMED, NULL) &&
           capture_take(out, judging->session, false, &judging->outcome);
}

void measured_take(struct judging *judging, struct measurement *out) {
    int64_t start_ns = clock_now_ns();
    judging_announce(judging, "timing");
    out->entry = judging_open_case(judging, judging->ranked.instance);
    if (tune_choose(judging) && measure(judging, out) && confirm(judging, out) &&
        run_once(judging, key_fresh(), RUN_PROFILED, NULL)) {
        judging_take_report(judging, &judging->ranked, RUN_PROFILED, false);
        if (take_whole(judging, &out->whole))
            hard_runs_take(judging, &out->hard);
    }
    judging->timing_ns = clock_now_ns() - start_ns;
}

struct check {
    const struct capture *capture;
    json_t *entry;
    struct outcome outcome;
    pthread_t thread;
    bool threaded;
};

static void *run_check(void *argument) {
    struct check *check = argument;
    struct error error;
    struct reference *reference = reference_open(check->capture->problem, &error);
    if (!reference) {
        outcome_break(&check->outcome, error.reason);
        return NULL;
    }
    checking_compare(check->capture, reference, check->entry, &check->outcome);
    reference_close(reference);
    return NULL;
}

static void check_samples(struct judging *judging, struct measurement *measurement) {
    struct outcome *outcome = &judging->outcome;
    struct check checks[COUNT_OF(measurement->captures)];
    size_t count = outcome->verdict == VERDICT_ACCEPTED ? measurement->count : 0;
    for (size_t i = 0; i < count; i++) {
        checks[i] = (struct check){.capture = &measurement->captures[i], .entry = json_object()};
        checks[i].threaded = pthread_create(&checks[i].thread, NULL, run_check, &checks[i]) == 0;
    }
    for (size_t i = 0; i < count; i++) {
        if (checks[i].threaded)
            pthread_join(checks[i].thread, NULL);
        else
            run_check(&checks[i]);
        if (outcome->verdict == VERDICT_ACCEPTED) {
            outcome->verdict = checks[i].outcome.verdict;
            outcome->reason = checks[i].outcome.reason;
            json_object_update(measurement->entry, checks[i].entry);
        }
        json_decref(checks[i].entry);
        outcome_free(&checks[i].outcome);
    }
}

bool measured_check(struct judging *judging, struct measurement *measurement) {
    struct outcome *outcome = &judging->outcome;
    check_samples(judging, measurement);
    if (outcome->verdict == VERDICT_ACCEPTED && measurement->whole.problem)
        checking_try(&measurement->whole, judging->reference, WHOLE_LIMIT_SECONDS,
                     measurement->entry, outcome);
    for (size_t i = 0; i < measurement->count; i++)
        capture_free(&measurement->captures[i]);
    capture_free(&measurement->whole);
    judging_close_case(judging, measurement->entry, &judging->ranked);
    return hard_runs_check(judging, &measurement->hard);
}
