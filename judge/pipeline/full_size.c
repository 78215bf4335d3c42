#include "judge/pipeline/full_size.h"

#include <sys/resource.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/task.h"
#include "judge/pipeline/checking.h"
#include "judge/pipeline/mismatch.h"
#include "judge/pipeline/sampled.h"
#include "messages/sampling.h"

#define LEAST_PRIORITY 19
#define TRIED_INSTRUCTIONS 200000000

/* The card issues under 2,000 wave instructions a nanosecond, so the first bounds the second. */
#define SLOWEST_NS (25 * NS_PER_MS)
#define CHECKED_INSTRUCTIONS (UINT64_C(2000) * SLOWEST_NS)

static bool is_a_limit(enum verdict verdict) {
    return verdict == VERDICT_TIME_LIMIT || verdict == VERDICT_MEMORY_LIMIT;
}

static void run_whole(struct judging *judging, struct trial *trial, uint64_t budget, json_t *entry,
                      struct outcome *outcome) {
    struct run_request run = trial_fresh_run(trial, RUN_PLAIN);
    struct capture capture = judging_capture(judging, trial, run.key);
    run.instruction_budget = budget;
    if (trial_stage(judging, trial, outcome) && trial_run(judging, trial, &run, NULL, outcome) &&
        capture_take(&capture, judging->session, false, outcome))
        checking_try(&capture, judging->reference, entry, outcome);
    capture_free(&capture);
}

static bool check_values(struct judging *judging, struct trial *trial,
                         const struct instance *values) {
    struct lent_trial lent;
    json_t *entry = sampled_lend(judging, trial, values, "whole", &lent);
    run_whole(judging, trial, CHECKED_INSTRUCTIONS, entry, &judging->outcome);
    return sampled_take_back(judging, &lent);
}

static bool check_shape(struct judging *judging, struct ranked_shape *shape) {
    const struct problem *problem = judging->request->problem;
    struct trial *trial = &shape->trial;
    if (shape->time_ns > SLOWEST_NS || !sampled_fits(trial)) {
        struct message note =
            MSG(estimate_not_run_whole, .case_phrase = case_describe(problem, trial->instance));
        outcome_take_finding(&judging->outcome, finding_make("estimate", "note", 0, note));
        return true;
    }
    struct instance hard[PROBLEM_HARD_LIMIT];
    size_t count = problem_hard_values(problem, trial->instance, hard);
    bool passed = check_values(judging, trial, trial->instance);
    for (size_t i = 0; passed && i < count; i++)
        passed = check_values(judging, trial, &hard[i]);
    return passed;
}

/* A priority belongs to a thread, and passes to the runner and the references that it starts. */
static void *check_at_leisure(void *argument) {
    struct judging *judging = argument;
    struct reference *usual = judging->reference;
    struct error error;
    setpriority(PRIO_PROCESS, (id_t)gettid(), LEAST_PRIORITY);
    judging->reference = reference_open(judging->request->problem, &error);
    judging->session = judging->reference ? session_start_patient(&error) : NULL;
    bool passed = judging->session ? judging_open_device(judging, &judging->outcome)
                                   : outcome_break(&judging->outcome, error.reason);
    for (size_t i = 0; passed && i < judging->shape_count; i++)
        passed = check_shape(judging, &judging->shapes[i]);
    judging_end_session(judging);
    if (judging->reference)
        reference_close(judging->reference);
    judging->reference = usual;
    return NULL;
}

bool full_size_check(struct judging *judging) {
    struct task task;
    judging_end_session(judging);
    task_start(&task, check_at_leisure, judging);
    task_wait(&task);
    return judging->outcome.verdict == VERDICT_ACCEPTED;
}

/* As full_size_try, on one set of values. */
static bool try_values(struct judging *judging, struct trial *trial, const struct instance *values,
                       json_t **efforts) {
    struct lent_trial lent;
    struct outcome outcome = {0};
    json_t *entry = sampled_lend(judging, trial, values, "whole", &lent);
    run_whole(judging, trial, TRIED_INSTRUCTIONS, entry, &outcome);
    bool met_limit = is_a_limit(outcome.verdict);
    if (outcome.verdict == VERDICT_ACCEPTED) {
        json_t *report = session_report(judging->session);
        *efforts = json_incref(json_object_get(report, "efforts"));
        json_decref(report);
    } else if (!met_limit)
        outcome_set(&judging->outcome, outcome.verdict, outcome.reason);
    outcome_free(&outcome);
    bool passed = sampled_take_back(judging, &lent);
    if (!met_limit)
        return passed;
    json_array_remove(judging->cases, json_array_size(judging->cases) - 1);
    judging_end_session(judging);
    return judging_open_device(judging, &judging->outcome);
}

/* The terms that a sum leaves out of random data may cancel. Those of the hard values do not. */
bool full_size_try(struct judging *judging, struct trial *trial, bool with_hard_values,
                   struct counted_run *out) {
    *out = (struct counted_run){.instance = trial->instance};
    if (!extension_is_memory_bound(trial->instance))
        return true;
    struct instance hard[PROBLEM_HARD_LIMIT];
    size_t count = with_hard_values
                       ? problem_hard_values(judging->request->problem, trial->instance, hard)
                       : 0;
    bool passed = try_values(judging, trial, trial->instance, &out->efforts);
    for (size_t i = 0; passed && out->efforts && i < count; i++) {
        json_t *efforts = NULL;
        passed = try_values(judging, trial, &hard[i], &efforts);
        if (!efforts) {
            json_decref(out->efforts);
            out->efforts = NULL;
        }
        json_decref(efforts);
    }
    return passed;
}
