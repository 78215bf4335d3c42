/* The plan that is being recorded, and its limits. */
#include "judge/record/runtime/session.h"

#include <stdio.h>
#include <unistd.h>

#define DATA_ALIGNMENT 8

static struct plan_region regions[PLAN_REGION_LIMIT];
static struct plan_operation operations[PLAN_OPERATION_LIMIT];
static unsigned char data[PLAN_DATA_LIMIT];

_Static_assert(sizeof regions + sizeof operations + sizeof data + 4096 <= RECORD_REPLY_BYTES,
               "the largest plan fits in a reply");

struct session session = {.plan = {.regions = regions, .operations = operations, .data = data}};

const struct target *record_target(void) {
    return &session.request.target;
}

void session_reject(enum verdict verdict, const char *format, ...) {
    struct record_reply *reply = session.reply;
    *reply = (struct record_reply){.written = true, .verdict = verdict};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply->message, sizeof reply->message, format, arguments);
    va_end(arguments);
    /* Last, so that the verdict stands even if the stack is too broken to walk. */
    reply->line = record_line();
    _exit(0);
}

void record_refuse(const char *reason) {
    session_reject(VERDICT_RULE_VIOLATION, "%s", reason);
}

void record_exception(const char *what, bool out_of_memory) {
    if (out_of_memory)
        session_reject(VERDICT_MEMORY_LIMIT, "the host code asked for more than its %d MiB.",
                       RECORD_MEMORY_MIB);
    session_reject(VERDICT_RUNTIME_ERROR, "the host code threw an exception: %.200s.", what);
}

struct plan_operation *session_add_operation(enum operation_kind kind, uint32_t line,
                                             size_t data_size) {
    struct plan *plan = &session.plan;
    if (plan->operation_count == PLAN_OPERATION_LIMIT)
        session_reject(VERDICT_TIME_LIMIT,
                       "solve makes more than %d launches, copies and memsets. Let each launch do "
                       "more of the work.",
                       PLAN_OPERATION_LIMIT);
    if (data_size > PLAN_DATA_LIMIT - plan->data_size)
        session_reject(VERDICT_MEMORY_LIMIT,
                       "solve sends more than %zu MiB from the host to the device. Make the data "
                       "in a kernel instead.",
                       PLAN_DATA_LIMIT >> 20);
    struct plan_operation *operation = &operations[plan->operation_count++];
    *operation = (struct plan_operation){.kind = kind,
                                         .line = line,
                                         .size = data_size,
                                         .data_offset = data_size ? plan->data_size : 0};
    plan->data_size += (data_size + DATA_ALIGNMENT - 1) / DATA_ALIGNMENT * DATA_ALIGNMENT;
    return operation;
}

void *session_add_region(struct plan_region region) {
    if (session.plan.region_count == PLAN_REGION_LIMIT)
        session_reject(VERDICT_MEMORY_LIMIT,
                       "solve holds more than %d device allocations. Allocate once and share it.",
                       PLAN_REGION_LIMIT);
    regions[session.plan.region_count] = region;
    return (void *)plan_region_address(session.plan.region_count++);
}
