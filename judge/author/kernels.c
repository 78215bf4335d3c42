/* The rules that need the whole judge: the worked kernels pass. */
#include <math.h>
#include <string.h>

#include "common/json.h"
#include "common/paths.h"
#include "judge/author/soundness.h"
#include "judge/program/program.h"
#include "messages/author.h"

/* A name that ends in "-sm90.cu" is for sm_90 alone. */
static bool is_for_another_chip(const char *name, const struct target *target) {
    const char *mark = strrchr(name, '-');
    size_t digits = mark && strncmp(mark, "-sm", 3) == 0 ? strspn(mark + 3, "0123456789") : 0;
    if (!digits || mark[3 + digits] != '.')
        return false;
    return strcmp(target->architecture, path_format("sm_%.*s", (int)digits, mark + 3).text) != 0;
}

/* Returns the kernel's share of the roofline, or 0. */
static double check_kernel(struct report *report, const struct judge_device *device,
                           const json_t *kernel) {
    const char *name = json_get_text(kernel, "name", "");
    struct judge_request request = {.problem = report->problem,
                                    .device = device,
                                    .source = json_get_text(kernel, "source", ""),
                                    .mode = MODE_RANK};
    request.source_length = strlen(request.source);
    language_parse(json_get_text(kernel, "language", NULL), &request.language);
    struct buffer version = {0};
    bool can_build = request.language != LANGUAGE_TRITON ||
                     program_toolchain(request.language, &device->target, &version, NULL);
    buffer_free(&version);
    if (!can_build) {
        json_t *entry = report_add(report, "kernel", true, MSG(rule_kernel_skipped, .name = name));
        json_object_set_new(entry, "status", json_string("skipped"));
        return 0;
    }
    json_t *result = judge_run(&request);
    const char *verdict = json_get_text(result, "verdict", "");
    const json_t *roofline = json_object_get(json_object_get(result, "profile"), "roofline");
    bool ranked =
        strcmp(verdict, verdict_name(VERDICT_ACCEPTED)) == 0 && json_get_flag(result, "ranked");
    double share = ranked ? json_get_number(roofline, "share", 0) : 0;
    json_int_t time_ns = json_get_integer(result, "time_ns", 0);
    const char *why =
        json_get_text(result, "unranked_reason", NULL) ? "unranked_reason" : "message";
    json_t *entry =
        ranked
            ? report_add(report, "kernel", true,
                         MSG(rule_kernel_accepted, .name = name, .device = device->model,
                             .microseconds = (double)time_ns / 1000,
                             .timing = json_get_text(result, "timing", ""), .percent = 100 * share))
            : report_add(report, "kernel", false,
                         MSG(rule_kernel_rejected, .name = name, .verdict = verdict,
                             .cause = json_get_message(result, why)));
    json_object_update_new(
        entry, json_pack("{s:s, s:I, s:f}", "kernel", name, "time_ns", time_ns, "share", share));
    json_decref(result);
    return share;
}

struct shares soundness_check_kernels(struct report *report, const struct judge_device *device) {
    json_t *kernels = problem_kernels(report->problem);
    const json_t *medals = json_object_get(report->problem->definition, "medals");
    struct shares shares = {.kind = problem_medals_member(medals, device->kind),
                            .is_series = json_array_size(kernels) > 1};
    if (json_array_size(kernels) == 0)
        report_add(report, "kernel", false, MSG(rule_no_kernel));
    for (size_t i = 0; i < json_array_size(kernels); i++) {
        const json_t *kernel = json_array_get(kernels, i);
        if (is_for_another_chip(json_get_text(kernel, "name", ""), &device->target))
            continue;
        double share = check_kernel(report, device, kernel);
        if (i == 0)
            shares.plain = share;
        /* Triton is optional, and medals must mean the same without it. */
        if (i == 0 || !json_says(kernel, "language", language_name(LANGUAGE_TRITON)))
            shares.best = fmax(shares.best, share);
    }
    json_decref(kernels);
    return shares;
}
