#include "judge/pipeline/modelled.h"

#include "common/clock.h"
#include "judge/pipeline/checking.h"
#include "judge/pipeline/hard_runs.h"
#include "judge/pipeline/races.h"
#include "judge/pipeline/tune.h"
#include "messages/verdict.h"

/* Beside a card, the emulator's ranked run only explains and looks for races. */
static bool gives_verdict(const struct judging *judging) {
    return judging->device == judging->request->device;
}

static void run_ranked(struct judging *judging, struct capture *capture, json_t *entry) {
    struct outcome *outcome = &judging->outcome;
    struct run_request run = {.key = capture->key,
                              .instruction_budget = judging_budget(judging, &judging->ranked),
                              .style = RUN_PROFILED};
    struct session_times times;
    if (!tune_choose(judging) || !judging_stage(judging, &judging->ranked))
        return;
    bool ran = session_run(judging->session, &run, &times, outcome);
    judging_take_report(judging, &judging->ranked, run.style, false);
    if (!ran || (!gives_verdict(judging) && !races_are_suspected(judging)))
        return;
    if (capture_take(capture, judging->session, false, outcome))
        checking_compare(capture, judging->reference, entry, outcome);
    if (!races_check(judging, capture->instance, &run, entry))
        return;
    judging->time_ns = times.device.plan_ns > 0 ? times.device.plan_ns : 1;
    judging->runs = 1;
}

static bool test_ranked_plan(struct judging *judging) {
    struct hard_runs hard = {0};
    hard_runs_take(judging, &hard);
    return hard_runs_check(judging, &hard) && tune_add_trials(judging) && judging_test(judging);
}

bool modelled_rank(struct judging *judging) {
    int64_t start_ns = clock_now_ns();
    judging_announce(judging, "timing");
    if (!judging_record_all(judging))
        return false;
    struct capture capture = {
        judging->request->problem, judging->ranked.instance, key_fresh(), {{0}}};
    json_t *entry = judging_open_case(judging, capture.instance);
    run_ranked(judging, &capture, entry);
    capture_free(&capture);
    bool passed = judging_close_case(judging, entry, &judging->ranked) &&
                  (!gives_verdict(judging) || test_ranked_plan(judging));
    judging->timing_ns = clock_now_ns() - start_ns;
    return passed;
}
