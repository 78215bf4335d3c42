#include "judge/pipeline/hard_runs.h"

#include "judge/pipeline/checking.h"

/* The ranked plan, lent to other values. */
static struct trial trial_of(const struct judging *judging, const struct instance *instance) {
    return (struct trial){.instance = instance, .plan = judging->ranked.plan, .recorded = true};
}

static bool take_one(struct judging *judging, const struct instance *instance,
                     struct capture *capture, struct outcome *outcome) {
    enum device_kind kind = judging->device->target.kind;
    struct trial trial = trial_of(judging, instance);
    struct run_request run = {.key = key_fresh(),
                              .instruction_budget = judging_budget(judging, &judging->ranked),
                              .style = RUN_PLAIN};
    /* Only a plain run has the fuse that ends an endless loop on an AMD card. */
    if (!session_stage(judging->session, judging->program, judging->request->problem, instance,
                       &trial.plan, outcome) ||
        (kind == DEVICE_HIP && !session_run(judging->session, &run, NULL, outcome)))
        return false;
    *capture = (struct capture){judging->request->problem, instance, key_fresh(), {{0}}};
    run.key = capture->key;
    run.style = kind == DEVICE_EMU ? RUN_PLAIN : RUN_TIMED;
    bool ran = session_run(judging->session, &run, NULL, outcome);
    if (kind == DEVICE_EMU)
        judging_take_report(judging, &trial, run.style, false);
    return ran && capture_take(capture, judging->session, kind != DEVICE_EMU, outcome);
}

void hard_runs_take(struct judging *judging, struct hard_runs *out) {
    size_t count =
        problem_hard_values(judging->request->problem, judging->ranked.instance, out->instances);
    for (bool ran = true; ran && out->count < count; out->count++)
        ran =
            take_one(judging, &out->instances[out->count], &out->captures[out->count], &out->last);
}

static void check_one(struct judging *judging, const struct hard_runs *runs, size_t number) {
    struct outcome *outcome = &judging->outcome;
    struct trial trial = trial_of(judging, &runs->instances[number]);
    json_t *entry = judging_open_case(judging, trial.instance);
    if (number + 1 == runs->count && runs->last.verdict != VERDICT_ACCEPTED) {
        outcome_set(outcome, runs->last.verdict, runs->last.reason);
    } else if (checking_try(&runs->captures[number], judging->reference, REFERENCE_LIMIT_SECONDS,
                            entry, outcome) == CHECK_UNANSWERED) {
        json_array_remove(judging->cases, json_array_size(judging->cases) - 1);
        return;
    }
    judging_close_case(judging, entry, &trial);
}

bool hard_runs_check(struct judging *judging, struct hard_runs *runs) {
    for (size_t i = 0; i < runs->count; i++) {
        if (judging->outcome.verdict == VERDICT_ACCEPTED)
            check_one(judging, runs, i);
        capture_free(&runs->captures[i]);
    }
    outcome_free(&runs->last);
    return judging->outcome.verdict == VERDICT_ACCEPTED;
}
