#include <string.h>

#include "common/json.h"
#include "judge/doctor/doctor.h"
#include "judge/pipeline/pipeline.h"

#define MOST_SPREAD 0.02

static void report_result(struct doctor *doctor, const char *slug, const char *name,
                          const json_t *result) {
    const json_t *roofline = json_object_get(json_object_get(result, "profile"), "roofline");
    double time_us = json_get_number(result, "time_ns", 0) / 1e3;
    enum mark mark = MARK_FAILED;
    struct message finding;
    if (strcmp(json_get_text(result, "verdict", ""), verdict_name(VERDICT_ACCEPTED)) != 0) {
        finding = MSG(doctor_solution_refused, .cause = json_get_message(result, "message"));
    } else if (time_us > 0 && !json_get_flag(result, "ranked")) {
        finding = json_get_message(result, "unranked_reason");
    } else {
        mark = MARK_OK;
        finding = json_is_object(roofline) && time_us > 0
                      ? MSG(doctor_solution_share, .us = time_us,
                            .percent = 100 * json_get_number(roofline, "share", 0))
                  : time_us > 0 ? MSG(doctor_solution_time, .us = time_us)
                                : MSG(doctor_solution_accepted);
    }
    doctor_say(doctor, mark, doctor_name(slug),
               MSG(doctor_solution, .name = name, .finding_phrase = finding));
    if (mark == MARK_FAILED && doctor->report) {
        json_dumpf(result, doctor->report, JSON_COMPACT);
        fputc('\n', doctor->report);
    }
}

static void report_noise(struct doctor *doctor, const json_t *result) {
    double spread = json_get_number(result, "spread", 0);
    if (json_get_flag(result, "ranked"))
        doctor_say(doctor, spread <= MOST_SPREAD ? MARK_OK : MARK_FAILED, MSG(doctor_noise),
                   MSG(doctor_spread, .runs = json_get_integer(result, "runs", 0),
                       .percent = 100 * spread,
                       .state = spread <= MOST_SPREAD ? "steady" : "noisy"));
}

static void check_problem(struct doctor *doctor, const char *slug, bool with_noise) {
    struct error error;
    struct problem *problem = problem_load_bundled(slug, &error);
    if (!problem) {
        doctor_say(doctor, MARK_FAILED, doctor_name(slug),
                   MSG(doctor_damaged, .cause = error.reason));
        return;
    }
    json_t *kernels = problem_kernels(problem), *kernel, *best = NULL;
    size_t index;
    json_array_foreach(kernels, index, kernel) {
        if (strcmp(json_get_text(kernel, "language", ""), "hip") == 0)
            best = kernel;
    }
    bool has_times = doctor->device.target.kind != DEVICE_EMU && !doctor->device.is_virtual;
    struct judge_request request = {
        .problem = problem,
        .device = &doctor->device,
        .source = json_get_text(best, "source", ""),
        .mode = has_times ? MODE_RANK : MODE_TEST,
    };
    request.source_length = strlen(request.source);
    json_t *result = judge_run(&request);
    if (with_noise)
        report_noise(doctor, result);
    report_result(doctor, slug, json_get_text(best, "name", ""), result);
    json_decref(result);
    json_decref(kernels);
    problem_free(problem);
}

void doctor_check_problems(struct doctor *doctor) {
    struct error error;
    json_t *slugs = problem_bundled_slugs(&error), *slug;
    if (!slugs)
        doctor_say(doctor, MARK_FAILED, MSG(doctor_problems),
                   MSG(doctor_damaged, .cause = error.reason));
    size_t index;
    json_array_foreach(slugs, index, slug) {
        if (index == 0 || !doctor->quick)
            check_problem(doctor, json_string_value(slug), index == 0);
    }
    json_decref(slugs);
}
