/* The plan that is being recorded, and its limits. */
#include "judge/record/runtime/session.h"

#include <unistd.h>

#include "messages/record.h"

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

void session_reject(enum verdict verdict, struct message reason) {
    struct record_reply *reply = session.reply;
    reply->verdict = verdict;
    reply->reason = reason;
    reply->written = true;
    /* Last, so that the verdict stands even if the stack is too broken to walk. */
    reply->line = record_line();
    _exit(0);
}

void record_refuse(enum record_refusal refusal) {
    static const char *const codes[] = {
        [REFUSED_MANAGED_VARIABLE] = MSG_CODE(refused_managed_variable),
        [REFUSED_CLUSTER_SIZE] = MSG_CODE(refused_cluster_size),
    };
    session_reject(VERDICT_RULE_VIOLATION,
                   message_of(refusal < COUNT_OF(codes) ? codes[refusal] : NULL));
}

void record_exception(const char *what, bool out_of_memory) {
    if (out_of_memory)
        session_reject(VERDICT_MEMORY_LIMIT, MSG(host_over_memory, .mib = RECORD_MEMORY_MIB));
    session_reject(VERDICT_RUNTIME_ERROR, MSG(host_exception, .what = what));
}

struct plan_operation *session_add_operation(enum operation_kind kind, uint32_t line,
                                             size_t data_size) {
    struct plan *plan = &session.plan;
    if (plan->operation_count == PLAN_OPERATION_LIMIT)
        session_reject(VERDICT_TIME_LIMIT, MSG(too_many_operations, .limit = PLAN_OPERATION_LIMIT));
    if (data_size > PLAN_DATA_LIMIT - plan->data_size)
        session_reject(VERDICT_MEMORY_LIMIT, MSG(too_much_host_data, .mib = PLAN_DATA_LIMIT >> 20));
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
        session_reject(VERDICT_MEMORY_LIMIT, MSG(too_many_allocations, .limit = PLAN_REGION_LIMIT));
    regions[session.plan.region_count] = region;
    return (void *)plan_region_address(session.plan.region_count++);
}
