/* The judge's side of a reference. Its process is started once, and again after a failure. */
#include "judge/check/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/clock.h"
#include "judge/channel/channel.h"
#include "judge/check/build.h"
#include "judge/check/wire.h"
#include "messages/reference.h"

#define ANSWER_LIMIT_SECONDS 60
#define MEMORY_LIMIT_BYTES (2048 * MIB)

_Static_assert(REFERENCE_ARGUMENT_LIMIT == PROBLEM_ARGUMENT_LIMIT, "the wire holds every argument");

struct reference {
    const struct problem *problem;
    struct buffer program;
    struct channel channel;
};

static bool start(struct reference *reference, struct error *error) {
    struct sandbox_request request = {
        .profile = SANDBOX_COMPUTE,
        .arguments = (const char *const[]){"/src/reference", NULL},
        .files = &(struct sandbox_file){"/src/reference", reference->program.data,
                                        reference->program.length},
        .file_count = 1,
        .limits = {.memory_bytes = MEMORY_LIMIT_BYTES, .tasks = 8, .file_bytes = 32 * MIB},
    };
    return channel_open(&reference->channel, request, error);
}

struct reference *reference_open(const struct problem *problem, struct error *error) {
    struct reference *reference = calloc(1, sizeof *reference);
    if (!reference) {
        error_set(error, MSG(out_of_memory));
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
    channel_close(&reference->channel, NULL);
    buffer_free(&reference->program);
    free(reference);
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
    struct channel *channel = &reference->channel;
    bool sent = channel_send(channel, 0, request, sizeof *request);
    for (size_t i = 0; sent && i < problem->argument_count; i++) {
        const struct reference_argument *argument = &request->arguments[i];
        size_t literal_size = argument->fill.count * element_size(argument->fill.type);
        sent = (!argument->has_literal ||
                channel_send(channel, 0, instance->arguments[i].literal, literal_size)) &&
               (!argument->has_indices ||
                channel_send(channel, 0, outputs[i].indices, argument->wanted * sizeof(uint64_t)));
    }
    return sent;
}

static bool receive_answers(struct reference *reference, struct expectation *outputs) {
    for (size_t i = 0; i < reference->problem->argument_count; i++) {
        size_t size = outputs[i].count * sizeof(double);
        if (size && !(channel_receive_exactly(&reference->channel, outputs[i].values, size) &&
                      channel_receive_exactly(&reference->channel, outputs[i].allowed, size)))
            return false;
    }
    return true;
}

/* Ends the process, and says what became of it. */
static struct message explain_failure(struct channel *channel) {
    struct message complaint = {0};
    channel_take_message(channel, &complaint);
    struct sandbox_result result = {0};
    channel_close(channel, &result);
    if (channel->state == TRANSFER_LATE)
        complaint = MSG(reference_late, .seconds = ANSWER_LIMIT_SECONDS);
    else if (channel->state != TRANSFER_DONE && result.output.length)
        complaint = MSG(reference_ended_saying, .end_phrase = sandbox_describe(&result),
                        .output = result.output.data);
    else if (channel->state != TRANSFER_DONE)
        complaint = MSG(reference_ended, .end_phrase = sandbox_describe(&result));
    buffer_free(&result.output);
    return complaint;
}

bool reference_expect_distorted(struct reference *reference, const struct instance *instance,
                                struct fill_key key, const struct distortion *distortion,
                                struct expectation outputs[PROBLEM_ARGUMENT_LIMIT],
                                struct error *error) {
    struct channel *channel = &reference->channel;
    if (!channel->is_open && !start(reference, error))
        return false;
    channel_allow(channel, ANSWER_LIMIT_SECONDS * NS_PER_SECOND);
    struct reference_request request = {.key = key, .distortion = *distortion};
    if (send_request(reference, instance, &request, outputs) && channel_receive(channel) &&
        channel->tag == REFERENCE_ANSWERS && receive_answers(reference, outputs))
        return true;
    return fail(error,
                MSG(reference_on_case, .name = instance->name, .cause = explain_failure(channel)));
}

/* NaN would fail every submission, and an endless tolerance would pass them all. */
static bool check_answers(const struct expectation *output, const char *name,
                          const struct instance *instance, struct error *error) {
    for (size_t i = 0; i < output->count; i++)
        if (isnan(output->values[i]) || !isfinite(output->allowed[i]) || output->allowed[i] < 0)
            return fail(error, MSG(reference_on_case, .name = instance->name,
                                   .cause = MSG(reference_uncheckable, .name = name,
                                                .index = output->indices ? output->indices[i] : i,
                                                .value = output->values[i],
                                                .allowed = output->allowed[i])));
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
