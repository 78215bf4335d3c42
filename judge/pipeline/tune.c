#include "judge/pipeline/tune.h"

#include <math.h>
#include <string.h>

#include "common/json.h"
#include "judge/pipeline/sampled.h"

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
    memcpy(trial->choices, choices, sizeof trial->choices);
    bool usable = trial_record(judging, trial, &ignored);
    outcome_free(&ignored);
    return usable;
}

static void prepare_shape(struct judging *judging, const struct trial *ranked) {
    const struct plan *plan = &ranked->plan;
    struct trial trial = {.instance = ranked->instance, .size = ranked->size};
    for (uint32_t choice = 0; choice < plan->choice_count; choice++) {
        uint32_t choices[PLAN_CHOICE_LIMIT] = {0};
        for (uint32_t attempt = 1; attempt < tried_count(plan->options[choice]); attempt++) {
            choices[choice] = tried_option(plan->options[choice], attempt);
            record_option(judging, &trial, choices);
        }
    }
    trial_forget(&trial);
}

void tune_prepare(struct judging *judging) {
    for (size_t i = 0; i < judging->shape_count; i++)
        prepare_shape(judging, &judging->shapes[i].trial);
}

static bool time_option(struct judging *judging, struct trial *trial, int64_t *least_ns,
                        struct outcome *outcome) {
    bool emulated = judging->device->target.kind == DEVICE_EMU;
    if (trial->size == TRIAL_SAMPLED)
        return sampled_try_option(judging, trial, least_ns, outcome);
    struct run_request run = trial_fresh_run(trial, emulated ? RUN_TIMED : RUN_PLAIN);
    struct session_times times;
    if (!trial_stage(judging, trial, outcome) || !trial_run(judging, trial, &run, &times, outcome))
        return false;
    *least_ns = times.device.plan_ns;
    for (int i = 0; !emulated && i < MEASURED_RUNS; i++) {
        run = trial_fresh_run(trial, RUN_TIMED);
        if (!trial_run(judging, trial, &run, &times, outcome))
            return false;
        if (i == 0 || times.device.plan_ns < *least_ns)
            *least_ns = times.device.plan_ns;
    }
    return true;
}

/* Takes `options` over. */
static void note_options(struct judging *judging, const struct trial *ranked, json_t *options) {
    if (!judging->tuning)
        judging->tuning = json_array();
    json_array_append_new(judging->tuning,
                          json_pack("{s:o, s:o}", "shape",
                                    instance_shape(judging->request->problem, ranked->instance),
                                    "options", options));
}

/* An option that did not fit has yielded to another, which may have been timed already. */
static bool is_listed(const json_t *options, const json_t *name) {
    for (size_t i = 0; i < json_array_size(options); i++)
        if (json_equal(json_object_get(json_array_get(options, i), "name"), name))
            return true;
    return false;
}

static json_t *list_option(json_t *options, const char *text, int64_t time_ns) {
    json_t *name = json_text(text);
    json_t *option =
        json_pack("{s:o, s:o, s:b}", "name", name, "time_ns",
                  time_ns < INT64_MAX ? json_integer(time_ns) : json_null(), "chosen", false);
    if (!is_listed(options, name))
        return json_array_append_new(options, option) == 0 ? option : NULL;
    json_decref(option);
    return NULL;
}

static bool settle_choice(struct judging *judging, struct trial *ranked, uint32_t choice,
                          struct outcome *outcome) {
    uint32_t *choices = ranked->choices, options = ranked->plan.options[choice], best = 0;
    struct trial trial = {.instance = ranked->instance, .size = ranked->size};
    int64_t best_ns = INT64_MAX, time_ns;
    json_t *listed = json_array(), *winner = NULL;
    bool ok = true;
    for (uint32_t attempt = 0; ok && options > 1 && attempt < tried_count(options); attempt++) {
        choices[choice] = tried_option(options, attempt);
        if (!record_option(judging, &trial, choices))
            continue;
        ok = time_option(judging, &trial, &time_ns, outcome);
        json_t *option = ok ? list_option(listed, trial.plan.taken[choice], time_ns) : NULL;
        if (option && time_ns < best_ns) {
            winner = option;
            best_ns = time_ns;
            best = choices[choice];
        }
    }
    choices[choice] = best;
    json_object_set_new(winner, "chosen", json_true());
    if (winner)
        note_options(judging, ranked, json_incref(listed));
    json_decref(listed);
    trial_forget(&trial);
    return ok;
}

/* A choice that follows a read-back shows only in a run. The cases tell whether there is any. */
static bool learn_live_choices(struct judging *judging, struct trial *ranked,
                               struct outcome *outcome) {
    bool has_choices = false;
    for (size_t i = 0; i < judging->tested_count; i++)
        has_choices |= judging->trials[i].plan.choice_count > 0;
    struct run_request run = trial_fresh_run(ranked, RUN_PLAIN);
    int64_t time_ns;
    if (!has_choices || !plan_reads_back(&ranked->plan))
        return true;
    return ranked->size == TRIAL_SAMPLED ? sampled_try_option(judging, ranked, &time_ns, outcome)
                                         : trial_run(judging, ranked, &run, NULL, outcome);
}

bool tune_choose(struct judging *judging, struct trial *ranked, struct outcome *outcome) {
    if (!learn_live_choices(judging, ranked, outcome))
        return false;
    uint32_t count = ranked->plan.choice_count;
    for (uint32_t choice = 0; choice < count; choice++)
        if (!settle_choice(judging, ranked, choice, outcome))
            return false;
    return !count || trial_record(judging, ranked, outcome);
}

static bool same_choices(const struct plan *first, const struct plan *second) {
    return first->choice_count == second->choice_count &&
           memcmp(first->options, second->options, first->choice_count * sizeof(uint32_t)) == 0;
}

bool tune_follow(struct judging *judging, struct trial *trial, const struct trial *tuned,
                 struct outcome *outcome) {
    if (!tuned->plan.choice_count || !same_choices(&trial->plan, &tuned->plan))
        return true;
    memcpy(trial->choices, tuned->choices, sizeof trial->choices);
    return trial_record(judging, trial, outcome);
}

static bool is_usable(struct judging *judging, const struct trial *original,
                      const uint32_t *choices) {
    struct trial trial = {.instance = original->instance, .size = original->size};
    bool usable = record_option(judging, &trial, choices);
    trial_forget(&trial);
    return usable;
}

/* An option that cannot be launched fails the case only if it may be the ranked one. */
static bool add_every_option(struct judging *judging, size_t number, bool may_be_ranked) {
    const struct trial original = judging->trials[number];
    for (uint32_t choice = 0; choice < original.plan.choice_count; choice++) {
        uint32_t choices[PLAN_CHOICE_LIMIT] = {0}, options = original.plan.options[choice];
        for (uint32_t attempt = 1; attempt < tried_count(options); attempt++) {
            choices[choice] = tried_option(options, attempt);
            if ((may_be_ranked || is_usable(judging, &original, choices)) &&
                !judging_repeat_trial(judging, &original, choices))
                return false;
        }
    }
    return true;
}

static size_t odd_sizes(const struct problem *problem, const struct instance *instance) {
    size_t count = 0;
    for (size_t i = 0; i < problem->argument_count; i++) {
        double value = instance->arguments[i].scalar;
        count += argument_may_be_size(&problem->arguments[i]) && value > 1 && fmod(value, 2) == 1;
    }
    return count;
}

/* Of the small cases with the most sizes that no tile divides, the largest. */
static size_t most_ragged_case(const struct judging *judging) {
    size_t best = 0, most = 0;
    for (size_t i = 0; i < judging->tested_count; i++) {
        const struct trial *trial = &judging->trials[i];
        size_t odd = odd_sizes(judging->request->problem, trial->instance);
        bool is_larger = trial_work(trial) > trial_work(&judging->trials[best]);
        if (trial->size == TRIAL_SMALL && (odd > most || (odd == most && is_larger))) {
            best = i;
            most = odd;
        }
    }
    return best;
}

bool tune_add_trials(struct judging *judging) {
    bool ok = true;
    for (size_t shape = 0; shape < judging->shape_count; shape++) {
        const struct trial *ranked = &judging->shapes[shape].trial;
        /* Pruning or another path may give a case other lists than the ranked shape's. */
        for (size_t i = 0; ok && i < judging->tested_count; i++)
            ok = same_choices(&judging->trials[i].plan, &ranked->plan)
                     ? judging_repeat_trial(judging, &judging->trials[i], ranked->choices)
                     : add_every_option(judging, i, true);
    }
    /* The losers may win on another device, or in an exported operator. */
    return ok && add_every_option(judging, most_ragged_case(judging), false) &&
           judging_record_all(judging);
}
