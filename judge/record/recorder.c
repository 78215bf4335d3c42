#include "judge/record/recorder.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
#include "common/paths.h"
#include "judge/compile/source.h"
#include "judge/record/protocol.h"
#include "judge/record/rejection.h"
#include "judge/sandbox/filter.h"

/* The CPU limit ends a loop. This is for code that waits for ever, and for a machine under load. */
#define RECORD_WALL_MS 30000

struct recorder {
    struct sandbox *sandbox;
    const struct problem *problem;
    const char *source; /* during the trial */
    struct target target;
    int channel, reply, printed;
};

static bool start(struct recorder *recorder, const struct buffer *host,
                  const struct code_object *module, struct error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot make a socket");
    recorder->channel = ends[0];
    recorder->reply = sandbox_memory_file(NULL, 0, error);
    recorder->printed = sandbox_memory_file(NULL, 0, error);
    int loading = filter_for_host_code(HOST_FILTER_LOADING, error);
    int running = filter_for_host_code(HOST_FILTER_RUNNING, error);

    struct path program = path_in_lib("recorder");
    const struct sandbox_mount mounts[] = {{.outside = program.text, .inside = "/recorder"}};
    const struct sandbox_file files[] = {{RECORD_HOST_PATH, host->data, host->length},
                                         {RECORD_MODULE_PATH, module->bytes, module->size}};
    const struct sandbox_descriptor descriptors[] = {{ends[1], RECORD_FD_CHANNEL},
                                                     {recorder->reply, RECORD_FD_REPLY},
                                                     {recorder->printed, RECORD_FD_PRINTED},
                                                     {loading, RECORD_FD_LOADING_FILTER},
                                                     {running, RECORD_FD_RUNNING_FILTER}};
    struct sandbox_request request = {.profile = SANDBOX_FORK_SERVER,
                                      .arguments = (const char *[]){"/recorder", NULL},
                                      .mounts = mounts,
                                      .mount_count = COUNT_OF(mounts),
                                      .files = files,
                                      .file_count = COUNT_OF(files),
                                      .descriptors = descriptors,
                                      .descriptor_count = COUNT_OF(descriptors),
                                      .limits = {.memory_bytes = RECORD_MEMORY_MIB * MIB}};
    if (recorder->reply >= 0 && recorder->printed >= 0 && loading >= 0 && running >= 0)
        recorder->sandbox = sandbox_start(&request, error);
    close(ends[1]);
    file_close(loading);
    file_close(running);
    return recorder->sandbox;
}

static bool clear_files(const struct recorder *recorder) {
    return ftruncate(recorder->reply, 0) == 0 &&
           ftruncate(recorder->reply, RECORD_REPLY_BYTES) == 0 &&
           ftruncate(recorder->printed, 0) == 0 && lseek(recorder->printed, 0, SEEK_SET) == 0;
}

static bool await_status(struct recorder *recorder, int *status, struct outcome *outcome) {
    struct pollfd channel = {.fd = recorder->channel, .events = POLLIN};
    int ready;
    while ((ready = poll(&channel, 1, RECORD_WALL_MS)) < 0 && errno == EINTR)
        continue;
    if (ready == 0) {
        sandbox_kill(recorder->sandbox);
        return reject(outcome, VERDICT_TIME_LIMIT, "solve had not returned after %d s.",
                      RECORD_WALL_MS / 1000);
    }
    return file_read_all(recorder->channel, status, sizeof *status) ||
           rejection_for_lost_host(&recorder->sandbox, outcome);
}

static void keep_printed(const struct recorder *recorder, struct outcome *outcome) {
    char chunk[8192];
    ssize_t got;
    for (off_t offset = 0; outcome->printed.length <= OUTCOME_TEXT_LIMIT &&
                           (got = pread(recorder->printed, chunk, sizeof chunk, offset)) > 0;
         offset += got)
        outcome_append_text(&outcome->printed, chunk, (size_t)got);
}

/* The child could not, or would not, say what went wrong. */
static bool reject_silent_end(int status, struct outcome *outcome) {
    if (WIFEXITED(status))
        return reject(outcome, VERDICT_RUNTIME_ERROR,
                      "The host code exited with status %d before solve returned.",
                      WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGXCPU)
        return reject(outcome, VERDICT_TIME_LIMIT, "The host code ran for more than %d s.",
                      RECORD_CPU_SECONDS);
    if (WTERMSIG(status) == SIGSYS)
        return reject(outcome, VERDICT_RULE_VIOLATION,
                      "The host code made a system call that is not allowed.");
    struct sandbox_result end = {.end = SANDBOX_SIGNALED, .code = WTERMSIG(status)};
    return reject(outcome, VERDICT_RUNTIME_ERROR, "The host code %s.",
                  sandbox_describe(&end).message);
}

/* Cleared whole, so that its padding carries nothing of the supervisor's. */
static void begin_request(struct record_request *request, const struct target *target) {
    memset(request, 0, sizeof *request);
    request->target = *target;
}

/* The loader knows the name of what is missing, but not where it is used. */
static uint32_t line_of_quoted_name(const char *source, const char *message) {
    const char *name = strchr(message, '`');
    char word[128];
    return name && sscanf(name + 1, "%127[^`]", word) == 1 ? source_find(source, word) : 0;
}

static bool exchange(struct recorder *recorder, const struct record_request *request,
                     struct record_reply *reply, struct outcome *outcome) {
    if (!clear_files(recorder))
        return reject(outcome, VERDICT_JUDGE_ERROR, "The judge ran out of memory.");
    if (send(recorder->channel, request, sizeof *request, MSG_NOSIGNAL) != (ssize_t)sizeof *request)
        return rejection_for_lost_host(&recorder->sandbox, outcome);
    int status;
    bool ended = await_status(recorder, &status, outcome);
    if (!request->only_load)
        keep_printed(recorder, outcome);
    if (!ended)
        return false;
    if (pread(recorder->reply, reply, sizeof *reply, 0) != (ssize_t)sizeof *reply ||
        !reply->written)
        return reject_silent_end(status, outcome);
    reply->message[sizeof reply->message - 1] = '\0';
    if (!reply->line && recorder->source)
        reply->line = line_of_quoted_name(recorder->source, reply->message);
    return reply->verdict == VERDICT_ACCEPTED ||
           rejection_as_told(reply->verdict, reply->line, reply->message, outcome);
}

struct recorder *recorder_open(const struct buffer *host, const struct code_object *module,
                               const struct program_request *request, struct outcome *outcome) {
    struct recorder *recorder = malloc(sizeof *recorder);
    struct error error = {.message = "out of memory"};
    if (recorder)
        *recorder = (struct recorder){.problem = request->problem,
                                      .source = request->source,
                                      .target = request->target,
                                      .channel = -1,
                                      .reply = -1,
                                      .printed = -1};
    struct record_request trial;
    begin_request(&trial, &request->target);
    trial.only_load = true;
    struct record_reply reply = {0};
    bool started =
        (recorder && start(recorder, host, module, &error)) || outcome_break(outcome, &error);
    if (!started || !exchange(recorder, &trial, &reply, outcome)) {
        recorder_close(recorder);
        return NULL;
    }
    recorder->source = NULL;
    return recorder;
}

void recorder_close(struct recorder *recorder) {
    if (!recorder)
        return;
    sandbox_finish(recorder->sandbox, NULL);
    file_close(recorder->channel);
    file_close(recorder->reply);
    file_close(recorder->printed);
    free(recorder);
}

static bool read_plan(const struct recorder *recorder, size_t size, struct plan *out,
                      struct outcome *outcome) {
    if (size > RECORD_REPLY_BYTES - sizeof(struct record_reply))
        return rejection_for_forgery("the plan is over a limit", outcome);
    struct error error = {.message = "cannot read the plan"};
    char *bytes = malloc(size + 1);
    bool ok =
        bytes && pread(recorder->reply, bytes, size, sizeof(struct record_reply)) == (ssize_t)size;
    ok = ok ? plan_decode(bytes, size, out, &error) || rejection_for_forgery(error.message, outcome)
            : outcome_break(outcome, &error);
    free(bytes);
    return ok;
}

bool recorder_record(struct recorder *recorder, const struct instance *instance, struct plan *out,
                     struct outcome *outcome) {
    const struct problem *problem = recorder->problem;
    *out = (struct plan){0};
    struct record_request request;
    begin_request(&request, &recorder->target);
    request.argument_count = (uint32_t)problem->argument_count;
    request.scratch_limit = instance->scratch_limit;
    for (size_t i = 0; i < problem->argument_count; i++) {
        struct record_argument *argument = &request.arguments[i];
        argument->is_buffer = problem->arguments[i].role != ROLE_SCALAR;
        if (argument->is_buffer)
            argument->size =
                instance->arguments[i].count * element_size(problem->arguments[i].type);
        else
            argument->scalar = instance->arguments[i].scalar;
    }
    struct record_reply reply = {0};
    return exchange(recorder, &request, &reply, outcome) &&
           read_plan(recorder, reply.plan_size, out, outcome);
}
