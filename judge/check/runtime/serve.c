/* The main loop of a reference's process: one request after another, until the socket closes. */
#include <malloc.h>
#include <string.h>
#include <unistd.h>

#include "judge/channel/frame.h"
#include "judge/check/runtime/array.h"

struct allocation {
    struct allocation *next;
    max_align_t bytes[];
};

/* The process serves one request at a time, and reference.c should not have to pass them round. */
static struct reference_request request;
static struct allocation *allocations;

static bool reply(uint32_t tag, const void *body, size_t size) {
    return frame_send(CHANNEL_DESCRIPTOR, tag, body, size, NO_DEADLINE) == TRANSFER_DONE;
}

void complain(struct message complaint) {
    reply(REFERENCE_COMPLAINT, &complaint, sizeof complaint);
    _exit(1);
}

void send_answers(const struct array *output, size_t count) {
    if (!reply(output->number, output->unsent, count * sizeof *output->unsent))
        _exit(1);
}

void *allocate(uint64_t bytes) {
    struct allocation *allocation = bytes >> 40 ? NULL : calloc(1, sizeof *allocation + bytes);
    if (!allocation)
        complain(MSG(reference_out_of_memory, .bytes = bytes));
    allocation->next = allocations;
    allocations = allocation;
    return allocation->bytes;
}

static void release_allocations(void) {
    while (allocations) {
        struct allocation *next = allocations->next;
        free(allocations);
        allocations = next;
    }
}

double *scratch(int64_t count) {
    return allocate((uint64_t)count * sizeof(double));
}

bool mistake(const char *name) {
    return request.distortion.mistake[0] && strcmp(request.distortion.mistake, name) == 0;
}

static bool receive_into(void *body, size_t size) {
    return frame_receive_exactly(CHANNEL_DESCRIPTOR, body, size, NO_DEADLINE) == TRANSFER_DONE;
}

static void *receive(uint64_t bytes) {
    void *received = allocate(bytes);
    if (!receive_into(received, bytes))
        _exit(1);
    return received;
}

static struct array *receive_array(uint32_t number) {
    const struct reference_argument *argument = &request.arguments[number];
    struct array *array = allocate(sizeof *array);
    array->request = &request;
    array->argument = argument;
    array->number = number;
    array->count = (int64_t)argument->fill.count;
    if (argument->has_literal)
        array->literal = receive(argument->fill.count * element_size(argument->fill.type));
    if (argument->has_indices)
        array->indices = receive(argument->wanted * sizeof *array->indices);
    if (argument->wanted)
        array->unsent = allocate(ANSWER_BLOCK * sizeof *array->unsent);
    return array;
}

static bool serve(void) {
    struct array *arrays[REFERENCE_ARGUMENT_LIMIT];
    double scalars[REFERENCE_ARGUMENT_LIMIT];
    for (uint32_t i = 0; i < REFERENCE_ARGUMENT_LIMIT; i++) {
        arrays[i] = receive_array(i);
        scalars[i] = request.arguments[i].scalar;
    }
    reference_entry(arrays, scalars);
    for (size_t i = 0; i < REFERENCE_ARGUMENT_LIMIT; i++)
        if (arrays[i]->given < request.arguments[i].wanted)
            complain(MSG(reference_returns_early, .name = request.arguments[i].name));
    bool sent = reply(REFERENCE_DONE, NULL, 0);
    release_allocations();
    return sent;
}

int main(void) {
    /* Keep memory between requests: faulting it in again costs more than a small case does. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    while (receive_into(&request, sizeof request) && serve()) {
    }
    return 0;
}
