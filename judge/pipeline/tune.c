#include "judge/pipeline/tune.h"

#define MEASURED_RUNS 3

static uint32_t tried_count(uint32_t options) {
    return options < TUNE_OPTION_LIMIT ? options : TUNE_OPTION_LIMIT;
}

static uint32_t tried_option(uint32_t options, uint32_t attempt) {
    return attempt * options / tried_count(options);
}

/* An option that this device cannot take, such as one with too much LDS, is passed over. */
static bool record_option(struct judging *judging, struct trial *trial, const uint32_t *choices) {
    struct outcome ignored = {0};
    bool usable = judging_record(judging, trial, choices, &ignored);
    outcome_free(&ignored);
    return usable;
}

void tune_prepare(struct judging *judging) {
    const struct plan *plan = &judging->ranked.plan;
    struct trial trial = {.instance = judging->ranked.instance};
    for (uint32_t choice = 0; choice < plan->choice_count; choice++) {
        uint32_t choices[PLAN_CHOICE_LIMIT] = {0};
        for (uint32_t attempt = 1; attempt < tried_count(plan->options[choice]); attempt++) {
            choices[choice] = tried_option(plan->options[choice], attempt);
            record_option(judging, &trial, choices);
        }
    }
    trial_forget(&trial);
}

static bool time_option(struct judging *judging, const struct trial *trial, struct fill_key key,
                        int64_t *least_ns) {
    bool emulated = judging->device->target.kind == DEVICE_EMU;
    struct run_request run = {
        .key = key, .instruction_budget = judging_budget(judging, trial), .style = RUN_PLAIN};
    struct session_times times;
    if (!judging_stage(judging, trial) ||
        !session_run(judging->session, &run, &times, &judging->outcome))
        return false;
    *least_ns = times.device.plan_ns;
    run.style = RUN_TIMED;
    for (int i = 0; !emulated && i < MEASURED_RUNS; i++) {
        if (!session_run(judging->session, &run, &times, &judging->outcome))
            return false;
        if (i == 0 || times.device.plan_ns < *least_ns)
            *least_ns = times.device.plan_ns;
    }
    return true;
}

static bool settle_choice(struct judging *judging, uint32_t choice, uint32_t *choices,
                          struct fill_key key) {
    uint32_t options = judging->ranked.plan.options[choice], best = 0;
    struct trial trial = {.instance = judging->ranked.instance};
    int64_t best_ns = INT64_MAX, time_ns;
    bool ok = true;
    for (uint32_t attempt = 0; ok && options > 1 && attempt < tried_count(options); attempt++) {
        choices[choice] = tried_option(options, attempt);
        if (!record_option(judging, &trial, choices))
            continue;
        ok = time_option(judging, &trial, key, &time_ns);
        if (ok && time_ns < best_ns) {
            best_ns = time_ns;
            best = choices[choice];
        }
    }
    choices[choice] = best;
    trial_forget(&trial);
    return ok;
}

bool tune_choose(struct judging *judging, struct fill_key key) {
    uint32_t choices[PLAN_CHOICE_LIMIT] = {0}, count = judging->ranked.plan.choice_count;
    for (uint32_t choice = 0; choice < count; choice++)
        if (!settle_choice(judging, choice, choices, key))
            return false;
    return !count || judging_record(judging, &judging->ranked, choices, &judging->outcome);
}
