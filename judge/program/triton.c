/* Triton as a language: `solve` runs in a Python host, which compiles kernels as it meets them. */
#include <stdlib.h>

#include "judge/program/backend.h"
#include "judge/triton/host.h"
#include "judge/triton/protocol.h"
#include "judge/triton/python.h"

struct submission {
    struct modules *modules;
    struct program_request build; /* its source is gone once the host has started */
    struct triton_host *host;
};

static bool triton_toolchain(const struct target *target, struct buffer *version,
                             struct error *error) {
    (void)target; /* Triton carries its own compilers for both vendors */
    const struct triton_python *python = triton_find_python(error);
    if (python)
        buffer_printf(version, "Triton %s", python->version);
    return python;
}

/* With no `out`, the file is only loaded. */
static bool call(const struct submission *submission, const struct instance *instance,
                 const uint32_t *choices, struct plan *out, struct outcome *outcome) {
    json_t *request = triton_request(&submission->build, instance, choices, !out);
    if (!request)
        return outcome_break(outcome, MSG(out_of_memory));
    json_t *reply = triton_host_ask(submission->host, request, outcome);
    bool ok = reply && triton_read_verdict(reply, outcome) &&
              (!out || triton_read_plan(reply, submission->build.problem, instance,
                                        submission->modules, out, outcome));
    json_decref(request);
    json_decref(reply);
    return ok;
}

static void triton_free(void *state) {
    struct submission *submission = state;
    if (submission)
        triton_host_stop(submission->host);
    free(submission);
}

static void *triton_build(struct modules *modules, const struct program_request *request,
                          struct outcome *outcome) {
    struct error error = {.reason = MSG(out_of_memory)};
    struct submission *submission = malloc(sizeof *submission);
    if (submission)
        *submission =
            (struct submission){modules, *request, triton_host_start(request->source, &error)};
    if (!submission || !submission->host)
        outcome_break(outcome, error.reason);
    else if (call(submission, &request->problem->example, NULL, NULL, outcome))
        return submission;
    triton_free(submission);
    return NULL;
}

static bool triton_record(void *state, const struct instance *instance,
                          const uint32_t choices[PLAN_CHOICE_LIMIT], struct plan *out,
                          struct outcome *outcome) {
    *out = (struct plan){0};
    return call(state, instance, choices, out, outcome);
}

const struct backend triton_backend = {.toolchain = triton_toolchain,
                                       .build = triton_build,
                                       .record = triton_record,
                                       .free = triton_free};
