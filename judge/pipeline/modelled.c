#include "judge/pipeline/modelled.h"

#include <math.h>
#include <sodium.h>

#include "common/clock.h"
#include "common/json.h"
#include "judge/pipeline/checking.h"
#include "judge/pipeline/full_size.h"
#include "judge/pipeline/hard_runs.h"
#include "judge/pipeline/races.h"
#include "judge/pipeline/sampled.h"
#include "judge/pipeline/series.h"
#include "judge/pipeline/tune.h"
#include "messages/sampling.h"

/* For the median of a small shape whose work depends on its data. */
#define MOST_DRAWS 15
#define DRAWS_INSTRUCTIONS 12000000

/* A shape that is small enough to run whole. */
struct small_shape {
    struct trial trial;
    struct counted_run counted;
    json_int_t instructions; /* of its latest run */
};

struct ranking_run {
    struct judging *judging;
    size_t small_count;
    struct small_shape smalls[PROBLEM_SHAPE_LIMIT];
};

/* Beside a card, the emulator's ranked runs are the small ones: they only explain the first and
 * look for races. */
static bool gives_verdict(const struct judging *judging) {
    return judging->device == judging->request->device;
}

static struct small_shape *small_for(struct ranking_run *run, size_t shape) {
    return &run->smalls[run->small_count ? shape % run->small_count : 0];
}

static enum run_style style_for(size_t shape) {
    return shape == 0 ? RUN_PROFILED : RUN_TIMED;
}

static bool close_failed(struct judging *judging, const struct trial *trial) {
    return judging_close_case(judging, judging_open_case(judging, trial->instance), trial);
}

static bool record_smalls(struct ranking_run *run) {
    const struct ranking *ranking = &run->judging->request->problem->ranked_emu;
    while (run->small_count < ranking->count) {
        const struct instance *instance = &ranking->shapes[run->small_count];
        struct small_shape *small = &run->smalls[run->small_count++];
        *small = (struct small_shape){.trial = {.instance = instance, .size = TRIAL_RANKED},
                                      .counted.instance = instance};
        if (!trial_record(run->judging, &small->trial, &run->judging->outcome))
            return close_failed(run->judging, &small->trial);
    }
    return true;
}

static size_t count_reads(const struct trial *trial) {
    struct plan plan = live_whole_plan(trial);
    size_t reads = 0;
    for (size_t i = 0; i < plan.operation_count; i++)
        reads += plan.operations[i].kind == OPERATION_READ;
    return reads;
}

/* Host code that loops until its data says stop would stop anywhere on stand-ins. */
static bool reads_vary(const struct ranking_run *run) {
    for (size_t i = 1; i < run->small_count; i++)
        if (count_reads(&run->smalls[i].trial) != count_reads(&run->smalls->trial))
            return true;
    return false;
}

/* The small shape runs the configuration that is timed. */
static bool tune_shape(struct ranking_run *run, size_t shape) {
    struct judging *judging = run->judging;
    struct trial *tuned = &judging->shapes[shape].trial, *other = &small_for(run, shape)->trial;
    if (sampled_fits(tuned)) {
        tuned->size = TRIAL_SAMPLED;
    } else {
        tuned = other;
        other = &judging->shapes[shape].trial;
    }
    if (!tune_choose(judging, tuned, &judging->outcome))
        return close_failed(judging, tuned);
    return tune_follow(judging, other, tuned, &judging->outcome) || close_failed(judging, other);
}

static void run_small(struct judging *judging, struct small_shape *small, struct run_request run,
                      json_t *entry) {
    struct outcome *outcome = &judging->outcome;
    struct trial *trial = &small->trial;
    struct session_times times;
    if (!trial_stage(judging, trial, outcome))
        return;
    bool ran = trial_run(judging, trial, &run, &times, outcome);
    judging_take_report(judging, trial, run.style, false);
    if (!ran)
        return;
    json_t *report = session_report(judging->session);
    json_decref(small->counted.efforts);
    small->counted.efforts = json_incref(json_object_get(report, "efforts"));
    small->instructions = json_get_integer(report, "instructions", 0);
    small->counted.ns = (double)times.device.plan_ns;
    json_decref(report);
    if (!gives_verdict(judging) && !races_are_suspected(judging))
        return;
    struct capture capture = judging_capture(judging, trial, run.key);
    if (capture_take(&capture, judging->session, false, outcome))
        checking_compare(&capture, judging->reference, entry, outcome);
    capture_free(&capture);
    races_check(judging, trial, &run, entry);
}

static bool check_small(struct judging *judging, struct small_shape *small, enum run_style style) {
    json_t *entry = judging_open_case(judging, small->trial.instance);
    run_small(judging, small, trial_fresh_run(&small->trial, style), entry);
    return judging_close_case(judging, entry, &small->trial);
}

static bool check_hard_values(struct judging *judging, struct small_shape *small) {
    struct hard_runs hard;
    hard_runs_list(judging, &small->trial, &hard);
    hard_runs_make_rest(judging, &hard);
    return hard_runs_settle(judging, &hard);
}

static void add_note(struct judging *judging, struct message note) {
    outcome_take_finding(&judging->outcome, finding_make("estimate", "note", 0, note));
}

/* A time that rests on a small shape must repeat, so that runs again on fixed inputs. Where its
   work depends on them, the median of several stands. */
static bool repeat_small(struct judging *judging, struct small_shape *small, enum run_style style) {
    json_t *entry = judging_open_case(judging, small->trial.instance);
    double bytes[MOST_DRAWS];
    json_int_t spent = 0;
    uint8_t count = 0;
    do {
        run_small(judging, small, sampled_fixed_run(judging, &small->trial, style, count), entry);
        spent += small->instructions;
        bytes[count++] = extension_bytes(&small->counted);
    } while (judging->outcome.verdict == VERDICT_ACCEPTED && count < MOST_DRAWS &&
             spent + 2 * spent / count < DRAWS_INSTRUCTIONS &&
             (count != 2 || bytes[0] != bytes[1]));
    uint8_t median = (uint8_t)series_index_of_rank(bytes, count, count / 2);
    if (judging->outcome.verdict == VERDICT_ACCEPTED && median != count - 1)
        run_small(judging, small, sampled_fixed_run(judging, &small->trial, style, median), entry);
    if (judging->outcome.verdict != VERDICT_ACCEPTED)
        return judging_close_case(judging, entry, &small->trial);
    json_array_remove(judging->cases, json_array_size(judging->cases) - 1);
    return true;
}

static bool time_by_scaling(struct ranking_run *run, size_t number) {
    struct judging *judging = run->judging;
    struct ranked_shape *shape = &judging->shapes[number];
    struct small_shape *small = small_for(run, number);
    if (!repeat_small(judging, small, style_for(number)))
        return false;
    shape->method = "scaled";
    shape->time_ns = llround(extension_scaled_ns(judging->request->problem, &small->counted,
                                                 shape->trial.instance,
                                                 reads_vary(run) ? count_reads(&small->trial) : 0));
    add_note(judging, MSG(estimate_scaled));
    return true;
}

static struct whole_runs wholes_for(struct ranking_run *run, size_t shape) {
    struct whole_runs wholes = {run->judging->request->problem, .count = run->small_count};
    for (size_t i = 0; i < run->small_count; i++)
        wholes.all[i] = &small_for(run, shape + i)->counted;
    return wholes;
}

/* A run that was whole and right at this very shape says best what is due. */
static bool extend_sample(struct ranking_run *run, size_t number,
                          const struct sampled_time *sampled) {
    const struct counted_run *sample = &sampled->counted;
    struct judging *judging = run->judging;
    struct ranked_shape *shape = &judging->shapes[number];
    struct whole_runs wholes = wholes_for(run, number);
    struct counted_run proven = {0};
    if (extension_of_sample(&wholes, sample).is_cut &&
        !repeat_small(judging, small_for(run, number), RUN_PLAIN))
        return false;
    /* Where a sample can check its outputs, further samples meet the hard values. */
    if (sampled_falls_short(&wholes, sample) &&
        !full_size_try(judging, &shape->trial, !sampled->checked_any, &proven))
        return false;
    if (proven.efforts)
        wholes = (struct whole_runs){wholes.problem, 1, {&proven}};
    struct extension extension = extension_of_sample(&wholes, sample);
    bool is_short = sampled_falls_short(&wholes, sample);
    json_decref(proven.efforts);
    if (!isfinite(extension.shortfall))
        return time_by_scaling(run, number);
    shape->method = extension.is_cut ? "extended" : "sampled";
    shape->time_ns = llround(fmax(1, extension.ns));
    if (extension.is_cut)
        add_note(judging, MSG(estimate_extended));
    if (is_short)
        add_note(judging, MSG(estimate_raised, .percent = 100 / extension.shortfall));
    return true;
}

static bool time_shape(struct ranking_run *run, size_t number, bool has_second_sample) {
    struct judging *judging = run->judging;
    struct trial *trial = &judging->shapes[number].trial;
    struct whole_runs wholes = wholes_for(run, number);
    struct sampled_time sampled = {0};
    judging->shapes[number].runs = 1;
    bool passed = trial->size != TRIAL_SAMPLED || reads_vary(run) ||
                  sampled_time(judging, trial, &wholes, style_for(number), &sampled);
    bool stands = sampled.counted.efforts &&
                  count_reads(trial) >= count_reads(&small_for(run, number)->trial);
    passed = passed &&
             (stands ? extend_sample(run, number, &sampled) : time_by_scaling(run, number)) &&
             (!sampled.checked_any || sampled_check_values(judging, trial, has_second_sample));
    json_decref(sampled.counted.efforts);
    return passed;
}

static bool sample_large_cases(struct judging *judging) {
    for (size_t i = 0; i < judging->trial_count; i++) {
        struct trial *trial = &judging->trials[i];
        if (trial->size == TRIAL_LARGE && !trial->is_repeat && sampled_fits(trial) &&
            !plan_reads_back(&trial->plan) && !sampled_check(judging, trial))
            return false;
    }
    return true;
}

static bool rank(struct ranking_run *run) {
    struct judging *judging = run->judging;
    bool passed = judging_record_all(judging) && record_smalls(run);
    for (size_t i = 0; passed && i < judging->shape_count; i++)
        passed = tune_shape(run, i);
    for (size_t i = 0; passed && i < run->small_count; i++)
        passed = check_small(judging, &run->smalls[i], RUN_PLAIN) &&
                 check_hard_values(judging, &run->smalls[i]);
    size_t twice = randombytes_uniform((uint32_t)judging->shape_count);
    for (size_t i = 0; passed && i < judging->shape_count; i++)
        passed = time_shape(run, i, i == twice);
    return passed && sample_large_cases(judging) && tune_add_trials(judging) &&
           judging_test(judging) && (!judging->request->runs_whole || full_size_check(judging));
}

/* A card's counters are those of the first ranked shape, so the counts beside them must be too. */
static bool explain_first_shape(struct ranking_run *run) {
    struct judging *judging = run->judging;
    struct trial *trial = &judging->shapes[0].trial;
    struct whole_runs wholes = wholes_for(run, 0);
    struct sampled_time sampled = {0};
    bool passed = trial_record(judging, trial, &judging->outcome) && tune_shape(run, 0) &&
                  (trial->size != TRIAL_SAMPLED ||
                   sampled_time(judging, trial, &wholes, RUN_PROFILED, &sampled));
    json_decref(sampled.counted.efforts);
    return passed;
}

static bool explain(struct ranking_run *run) {
    struct judging *judging = run->judging;
    bool passed = record_smalls(run);
    for (size_t i = 0; passed && i < run->small_count; i++)
        passed = (tune_choose(judging, &run->smalls[i].trial, &judging->outcome) ||
                  close_failed(judging, &run->smalls[i].trial)) &&
                 check_small(judging, &run->smalls[i], i == 0 ? RUN_PROFILED : RUN_PLAIN);
    return passed && (!judging->request->wants_profile || explain_first_shape(run));
}

bool modelled_rank(struct judging *judging) {
    int64_t start_ns = clock_now_ns();
    struct ranking_run run = {.judging = judging};
    judging_announce(judging, "timing");
    bool passed = gives_verdict(judging) ? rank(&run) : explain(&run);
    for (size_t i = 0; i < run.small_count; i++) {
        trial_forget(&run.smalls[i].trial);
        json_decref(run.smalls[i].counted.efforts);
    }
    judging->timing_ns = clock_now_ns() - start_ns;
    return passed;
}
