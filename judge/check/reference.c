/* The judge's side of a reference. Its process is started once, and again after a failure. */
#include "judge/check/reference.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/clock.h"
#include "judge/check/build.h"
#include "judge/check/wire.h"
#include "judge/sandbox/sandbox.h"

#define ANSWER_LIMIT_SECONDS 60
#define MEMORY_LIMIT_BYTES MIB(2048)

_Static_assert(REFERENCE_ARGUMENT_LIMIT == PROBLEM_ARGUMENT_LIMIT, "the wire holds every argument");

struct reference {
    const struct problem *problem;
    struct buffer program;
    struct sandbox *sandbox; /* NULL when no process runs */
    int socket;
    int64_t deadline_ns; /* of the present request */
};

static bool start(struct reference *reference, struct error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(error, "cannot make a socket for the reference");
    struct sandbox_request request = {
        .profile = SANDBOX_COMPUTE,
        .arguments = (const char *const[]){"/src/reference", NULL},
        .files = &(struct sandbox_file){"/src/reference", reference->program.data,
                                        reference->program.length},
        .file_count = 1,
        .descriptors = &(struct sandbox_descriptor){ends[1], REFERENCE_SOCKET},
        .descriptor_count = 1,
        .limits = {.memory_bytes = MEMORY_LIMIT_BYTES, .tasks = 8, .file_bytes = MIB(32)},
    };
    reference->sandbox = sandbox_start(&request, error);
    reference->socket = ends[0];
    close(ends[1]);
    if (!reference->sandbox)
        close(ends[0]);
    return reference->sandbox != NULL;
}

static void stop(struct reference *reference, struct sandbox_result *result) {
    if (!reference->sandbox)
        return;
    close(reference->socket);
    sandbox_finish(reference->sandbox, result);
    reference->sandbox = NULL;
}

struct reference *reference_open(const struct problem *problem, struct error *error) {
    struct reference *reference = calloc(1, sizeof *reference);
    if (!reference) {
        error_set(error, "out of memory");
        return NULL;
    }
    reference->problem = problem;
    if (reference_build(problem, &reference->program, error) && start(reference, error))
        return reference;
    reference_close(reference);
    return NULL;
}

void reference_close(struct reference *reference) {
    if (!reference)
        return;
    stop(reference, NULL);
    buffer_free(&reference->program);
    free(reference);
}

/* Sends for POLLOUT, and receives for POLLIN. One deadline covers all of a request. */
static bool transfer(struct reference *reference, short direction, void *bytes, size_t size) {
    for (char *at = bytes; size > 0;) {
        ssize_t moved = direction == POLLOUT
                            ? send(reference->socket, at, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                            : recv(reference->socket, at, size, MSG_DONTWAIT);
        if (moved > 0) {
            at += moved;
            size -= (size_t)moved;
            continue;
        }
        int64_t left_ns = reference->deadline_ns - clock_now_ns();
        if (moved == 0 || (errno != EAGAIN && errno != EINTR) || left_ns <= 0)
            return false;
        poll(&(struct pollfd){.fd = reference->socket, .events = direction}, 1,
             (int)(left_ns / NS_PER_MS) + 1);
    }
    return true;
}

static bool send_request(struct reference *reference, const struct instance *instance,
                         struct reference_request *request, const struct expectation *outputs) {
    const struct problem *problem = reference->problem;
    for (size_t i = 0; i < problem->argument_count; i++) {
        struct reference_argument *argument = &request->arguments[i];
        snprintf(argument->name, sizeof argument->name, "%s", problem->arguments[i].name);
        argument->scalar = instance->arguments[i].scalar;
        argument->fill = instance->arguments[i].fill;
        argument->wanted = outputs[i].count;
        argument->is_readable = role_is_filled(problem->arguments[i].role);
        argument->has_literal = instance->arguments[i].literal != NULL;
        argument->has_indices = outputs[i].count > 0 && outputs[i].indices != NULL;
    }
    bool sent = transfer(reference, POLLOUT, request, sizeof *request);
    for (size_t i = 0; sent && i < problem->argument_count; i++) {
        const struct reference_argument *argument = &request->arguments[i];
        size_t literal_size = argument->fill.count * element_size(argument->fill.type);
        sent = transfer(reference, POLLOUT, (void *)instance->arguments[i].literal,
                        argument->has_literal ? literal_size : 0) &&
               transfer(reference, POLLOUT, (void *)outputs[i].indices,
                        argument->has_indices ? argument->wanted * sizeof(uint64_t) : 0);
    }
    return sent;
}

static bool receive_answers(struct reference *reference, struct expectation *outputs) {
    for (size_t i = 0; i < reference->problem->argument_count; i++) {
        size_t size = outputs[i].count * sizeof(double);
        if (!transfer(reference, POLLIN, outputs[i].values, size) ||
            !transfer(reference, POLLIN, outputs[i].allowed, size))
            return false;
    }
    return true;
}

static bool explain_silence(struct reference *reference, const struct instance *instance,
                            struct error *error) {
    bool late = clock_now_ns() >= reference->deadline_ns;
    if (!late)
        sandbox_wait(reference->sandbox, clock_now_ns() + 5 * NS_PER_SECOND);
    struct sandbox_result result = {0};
    stop(reference, &result);
    if (late)
        error_set(error, "reference.c took over %d seconds on \"%s\"", ANSWER_LIMIT_SECONDS,
                  instance->name);
    else
        error_set(error, "on \"%s\", reference.c %s%s%.300s", instance->name,
                  sandbox_describe(&result).message, result.output.length ? ": " : "",
                  buffer_text(&result.output));
    buffer_free(&result.output);
    return false;
}

bool reference_expect_distorted(struct reference *reference, const struct instance *instance,
                                struct fill_key key, const struct distortion *distortion,
                                struct expectation outputs[PROBLEM_ARGUMENT_LIMIT],
                                struct error *error) {
    if (!reference->sandbox && !start(reference, error))
        return false;
    reference->deadline_ns = clock_now_ns() + ANSWER_LIMIT_SECONDS * NS_PER_SECOND;
    struct reference_request request = {.key = key, .distortion = *distortion};
    struct reference_reply reply = {0};
    if (!send_request(reference, instance, &request, outputs) ||
        !transfer(reference, POLLIN, &reply, sizeof reply) ||
        (!reply.complaint[0] && !receive_answers(reference, outputs)))
        return explain_silence(reference, instance, error);
    if (!reply.complaint[0])
        return true;
    stop(reference, NULL);
    return fail(error, "on \"%s\", reference.c %.*s", instance->name, (int)sizeof reply.complaint,
                reply.complaint);
}

/* NaN would fail every submission, and an endless tolerance would pass them all. */
static bool check_answers(const struct expectation *output, const char *name,
                          const struct instance *instance, struct error *error) {
    for (size_t i = 0; i < output->count; i++)
        if (isnan(output->values[i]) || !isfinite(output->allowed[i]) || output->allowed[i] < 0)
            return fail(error,
                        "on \"%s\", reference.c gives %s[%llu] the value %g and the allowed "
                        "error %g, which cannot be checked against",
                        instance->name, name,
                        (unsigned long long)(output->indices ? output->indices[i] : i),
                        output->values[i], output->allowed[i]);
    return true;
}

bool reference_expect(struct reference *reference, const struct instance *instance,
                      struct fill_key key, struct expectation outputs[PROBLEM_ARGUMENT_LIMIT],
                      struct error *error) {
    bool right = reference_expect_distorted(reference, instance, key, &(struct distortion){0},
                                            outputs, error);
    for (size_t i = 0; right && i < reference->problem->argument_count; i++)
        right = check_answers(&outputs[i], reference->problem->arguments[i].name, instance, error);
    return right;
}
