/* The main loop of a reference's process: one request after another, until the socket closes. */
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/file.h"
#include "judge/check/runtime/array.h"

struct allocation {
    struct allocation *next;
    max_align_t bytes[];
};

/* The process serves one request at a time, and reference.c should not have to pass them round. */
static struct reference_request request;
static struct allocation *allocations;

void complain(const char *format, ...) {
    struct reference_reply reply = {0};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply.complaint, sizeof reply.complaint, format, arguments);
    va_end(arguments);
    file_write_all(REFERENCE_SOCKET, &reply, sizeof reply);
    _exit(1);
}

void *allocate(uint64_t bytes) {
    struct allocation *allocation = bytes >> 40 ? NULL : calloc(1, sizeof *allocation + bytes);
    if (!allocation)
        complain("ran out of memory, asking for %llu bytes", (unsigned long long)bytes);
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

static void *receive(uint64_t bytes) {
    void *received = allocate(bytes);
    if (!file_read_all(REFERENCE_SOCKET, received, bytes))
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
    array->values = scratch(2 * (int64_t)argument->wanted);
    array->allowed = array->values + argument->wanted;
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
            complain("returns before it has expected every wanted element of %s",
                     request.arguments[i].name);
    struct reference_reply reply = {0};
    bool sent = file_write_all(REFERENCE_SOCKET, &reply, sizeof reply);
    for (size_t i = 0; sent && i < REFERENCE_ARGUMENT_LIMIT; i++)
        sent = file_write_all(REFERENCE_SOCKET, arrays[i]->values,
                              2 * request.arguments[i].wanted * sizeof(double));
    release_allocations();
    return sent;
}

int main(void) {
    /* Keep memory between requests: faulting it in again costs more than a small case does. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    while (file_read_all(REFERENCE_SOCKET, &request, sizeof request) && serve()) {
    }
    return 0;
}
