#include "judge/replay/session.h"

#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/json.h"
#include "common/paths.h"
#include "common/text.h"
#include "judge/channel/channel.h"
#include "judge/replay/protocol.h"
#include "judge/replay/runner.h"
#include "messages/replay.h"
#include "messages/sandbox.h"

#define OWN_WORK_LIMIT_NS (60 * NS_PER_SECOND)
/* The emulator's limit counts instructions. This one only ends a fault of our own. */
#define EMULATED_RUN_LIMIT_NS (600 * NS_PER_SECOND)
#define QUOTED_OUTPUT_BYTES 200

struct session {
    enum device_kind kind;
    struct channel channel; /* closed once the runner is gone */
    size_t loaded_modules;
    bool submission_ran; /* from here on, a runner that dies may have been killed by a kernel */
    enum session_trouble trouble;
};

static bool start_runner(enum device_kind kind, struct channel *channel, struct error *error) {
    struct path program = path_of_program(), choice = {""}, folder = {""};
    const char *library = kind == DEVICE_HIP ? getenv("WAVEJUDGE_HIP_LIBRARY") : NULL;
    if (library) {
        if (!realpath(library, folder.text))
            return fail_errno(error, MSG(cannot_use_hip_library, .path = library));
        choice = path_format("WAVEJUDGE_HIP_LIBRARY=%s", folder.text);
        folder.text[strlen(folder.text) - strlen(basename(folder.text))] = '\0';
    }
    struct sandbox_request request = {
        .profile = kind == DEVICE_EMU ? SANDBOX_RUNNER : SANDBOX_GPU_RUNNER,
        .arguments = (const char *[]){program.text, RUNNER_COMMAND, NULL},
        /* A core dump of the card would take minutes, and the runner has nowhere to cache. */
        .environment = (const char *[]){"HSA_DISABLE_COREDUMP_ON_EXCEPTION=1",
                                        "CUDA_CACHE_DISABLE=1", library ? choice.text : NULL, NULL},
        .mounts = &(struct sandbox_mount){folder.text, NULL},
        .mount_count = library ? 1 : 0,
        .limits = {.memory_bytes = (kind == DEVICE_EMU ? 2048 : 4096) * MIB},
    };
    return channel_open(channel, request, error);
}

struct session *session_start(enum device_kind kind, int ordinal, struct error *error) {
    struct session *session = calloc(1, sizeof *session);
    if (!(session ? start_runner(kind, &session->channel, error)
                  : fail(error, MSG(out_of_memory)))) {
        free(session);
        return NULL;
    }
    session->kind = kind;
    struct describe_request wanted = {kind, ordinal};
    channel_allow(&session->channel, OWN_WORK_LIMIT_NS);
    channel_send(&session->channel, REQUEST_DESCRIBE, &wanted, sizeof wanted);
    return session;
}

/* The first line of what the runner wrote: AMD's runtime names a memory fault there. */
static struct message last_words(const struct sandbox_result *result) {
    const char *text = buffer_text(&result->output);
    text += strspn(text, "\n");
    size_t length = strcspn(text, "\n");
    if (!length)
        return sandbox_describe(result);
    return MSG(
        end_with_words, .end_phrase = sandbox_describe(result),
        .words =
            text_excerpt(text, length < QUOTED_OUTPUT_BYTES ? length : QUOTED_OUTPUT_BYTES).text);
}

static bool lose_runner(struct session *session, struct outcome *outcome) {
    struct sandbox_result result = {0};
    channel_close(&session->channel, &result);
    bool late = session->channel.state == TRANSFER_LATE;
    bool on_card = session->submission_ran && session->kind != DEVICE_EMU;
    session->trouble = late && on_card ? TROUBLE_HUNG : TROUBLE_FAILED;
    if (session->trouble == TROUBLE_HUNG)
        outcome_set(outcome, VERDICT_TIME_LIMIT,
                    MSG(kernels_hung, .seconds = SESSION_RUN_LIMIT_SECONDS));
    else if (on_card)
        outcome_set(outcome, VERDICT_RUNTIME_ERROR,
                    MSG(kernel_faulted, .end_phrase = last_words(&result)));
    else if (result.end == SANDBOX_OVER_MEMORY && session->submission_ran)
        outcome_set(outcome, VERDICT_MEMORY_LIMIT, MSG(emulation_over_memory));
    else
        outcome_set(outcome, VERDICT_JUDGE_ERROR,
                    late ? MSG(runner_late) : MSG(runner_ended, .end_phrase = last_words(&result)));
    buffer_free(&result.output);
    return false;
}

static bool await_reply(struct session *session, struct outcome *outcome) {
    struct channel *channel = &session->channel;
    struct message reason;
    if (!channel_receive(channel) || channel->tag > VERDICT_JUDGE_ERROR)
        return lose_runner(session, outcome);
    if (channel->tag == VERDICT_ACCEPTED)
        return true;
    if (!channel_take_message(channel, &reason))
        return lose_runner(session, outcome);
    session->trouble = TROUBLE_FAILED;
    return reject(outcome, channel->tag, reason);
}

static int64_t time_allowed(const struct session *session, enum request_kind kind) {
    if (session->kind == DEVICE_EMU)
        return EMULATED_RUN_LIMIT_NS;
    return kind == REQUEST_FIRE ? SESSION_RUN_LIMIT_SECONDS * NS_PER_SECOND : OWN_WORK_LIMIT_NS;
}

static bool ask(struct session *session, enum request_kind kind, const void *body, size_t size,
                struct outcome *outcome) {
    if (!session->channel.is_open)
        return reject(outcome, VERDICT_JUDGE_ERROR, MSG(runner_gone));
    channel_allow(&session->channel, time_allowed(session, kind));
    channel_send(&session->channel, kind, body, size);
    return await_reply(session, outcome);
}

/* Sends and frees `body`. */
static bool ask_with(struct session *session, enum request_kind kind, struct buffer *body,
                     struct outcome *outcome) {
    bool ok = body->failed ? outcome_break(outcome, MSG(out_of_memory))
                           : ask(session, kind, body->data, body->length, outcome);
    buffer_free(body);
    return ok;
}

static bool take_reply(struct session *session, void *out, size_t size, struct outcome *outcome) {
    return channel_take(&session->channel, out, size) || lose_runner(session, outcome);
}

bool session_describe(struct session *session, struct judge_device *out, struct error *error) {
    struct outcome outcome = {0};
    channel_allow(&session->channel, OWN_WORK_LIMIT_NS);
    if (await_reply(session, &outcome) && take_reply(session, out, sizeof *out, &outcome))
        return true;
    return fail(error, outcome.reason);
}

bool session_build_harness(const struct target *target, struct buffer *out, struct error *error) {
    if (target->kind == DEVICE_EMU)
        return true;
    struct buffer source = {0};
    bool ok = file_read(path_in_lib("harness.hip").text, MIB, &source, error) &&
              program_build_own_kernels(buffer_text(&source), target, out, error);
    buffer_free(&source);
    return ok;
}

bool session_open(struct session *session, const struct buffer *harness, struct outcome *outcome) {
    return ask(session, REQUEST_OPEN, harness->data, harness->length, outcome);
}

bool session_stage(struct session *session, const struct program *program,
                   const struct problem *problem, const struct instance *instance,
                   const struct plan *plan, struct outcome *outcome) {
    for (; session->loaded_modules < program_module_count(program); session->loaded_modules++) {
        const struct code_object *module = program_module(program, session->loaded_modules);
        if (!ask(session, REQUEST_LOAD, module->bytes, module->size, outcome))
            return false;
    }
    struct buffer scene = {0};
    scene_encode(problem, instance, plan, &scene);
    return ask_with(session, REQUEST_STAGE, &scene, outcome);
}

bool session_run(struct session *session, const struct run_request *request,
                 struct session_times *times, struct outcome *outcome) {
    struct session_times measured;
    if (!ask(session, REQUEST_ARM, request, sizeof *request, outcome))
        return false;
    session->submission_ran = true;
    int64_t start_ns = clock_now_ns();
    if (!ask(session, REQUEST_FIRE, NULL, 0, outcome))
        return false;
    measured.host_ns = clock_now_ns() - start_ns;
    if (!take_reply(session, &measured.device, sizeof measured.device, outcome))
        return false;
    if (times)
        *times = measured;
    return ask(session, REQUEST_INSPECT, &request->key, sizeof request->key, outcome);
}

bool session_read(struct session *session, size_t argument, const uint64_t *indices, size_t count,
                  size_t size, void *out, struct outcome *outcome) {
    struct buffer body = {0};
    buffer_append(&body, &(struct read_request){argument, count}, sizeof(struct read_request));
    if (indices)
        buffer_append(&body, indices, count * sizeof *indices);
    return ask_with(session, REQUEST_READ, &body, outcome) &&
           take_reply(session, out, count * size, outcome);
}

json_t *session_report(struct session *session) {
    struct outcome ignored = {0};
    if (!ask(session, REQUEST_REPORT, NULL, 0, &ignored))
        return NULL;
    return json_parse(session->channel.body.data, session->channel.body.length, NULL);
}

bool session_warm(struct session *session, int64_t duration_ns, double *disturbance,
                  struct outcome *outcome) {
    return ask(session, REQUEST_WARM, &duration_ns, sizeof duration_ns, outcome) &&
           take_reply(session, disturbance, sizeof *disturbance, outcome);
}

bool session_probe(struct session *session, struct outcome *outcome) {
    return ask(session, REQUEST_PROBE, NULL, 0, outcome);
}

bool session_measure_peaks(struct session *session, struct device_peaks *out,
                           struct outcome *outcome) {
    return ask(session, REQUEST_PEAKS, NULL, 0, outcome) &&
           take_reply(session, out, sizeof *out, outcome);
}

enum session_trouble session_end(struct session *session) {
    if (!session)
        return TROUBLE_NONE;
    enum session_trouble trouble = session->trouble;
    channel_close(&session->channel, NULL);
    free(session);
    return trouble;
}
